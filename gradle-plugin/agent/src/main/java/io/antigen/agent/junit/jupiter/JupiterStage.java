package io.antigen.agent.junit.jupiter;

import io.antigen.agent.guard.Releases;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.replay.Rehearsal;
import io.antigen.agent.replay.Stage;
import io.antigen.agent.replay.Take;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.engine.descriptor.MethodBasedTestDescriptor;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.hierarchical.Node;
import org.opentest4j.TestAbortedException;

/** Drives Jupiter's own nodes as the engine would, but as often as asked and with no listener. */
final class JupiterStage implements Stage {
  private static final ThreadLocal<Invocation> INVOCATION = new ThreadLocal<>();

  /** An open class or template, or the engine. */
  private static final class Open {
    private TestDescriptor descriptor;
    private JupiterEngineExecutionContext context;
    private Throwable failure;
    private final Map<String, TestDescriptor> children = new HashMap<>();
    private final Map<String, Runnable> parts = new HashMap<>();
    private final Map<Step, Invocation> invocations = new HashMap<>();

    void add(TestDescriptor child) {
      children.put(Descriptors.id(child), child);
    }
  }

  /** A parameterized test gets the same arguments in every replay, and may change them. */
  private static final class Invocation {
    private Method method;
    private Snapshot arguments;
  }

  // The engine is under null, which is a top-level class's parent.
  private final Map<Step, Open> open = new HashMap<>();
  private final Stores stores;

  JupiterStage(JupiterEngineExecutionContext context, List<TestDescriptor> classes, Stores stores) {
    this.stores = stores;
    Open engine = new Open();
    engine.context = context;
    classes.forEach(engine::add);
    open.put(null, engine);
  }

  ExtensionContext engineContext() {
    return open.get(null).context.getExtensionContext();
  }

  @Override
  public void open(Step container, Rehearsal rehearsal) {
    Open opened = new Open();
    open.put(container, opened);
    rehearsal.next(container);
    try {
      opened.descriptor = descriptor(container);
      Node<JupiterEngineExecutionContext> node = node(opened.descriptor);
      opened.context = node.prepare(open.get(container.parent).context);
      stores.opened(opened.context.getExtensionContext());
      node.shouldBeSkipped(opened.context);
      SetUp.RUNNING.set(
          container.kind == Kind.CLASS ? new SecondSetUp(container, opened, rehearsal) : null);
      opened.context = node.before(opened.context);
      opened.descriptor.getChildren().forEach(opened::add);
      opened.context = node.execute(opened.context, new Dynamic(opened::add));
    } catch (Throwable thrown) {
      opened.failure = thrown;
      rehearsal.failed(thrown);
    } finally {
      SetUp.RUNNING.remove();
      rehearsal.next(null);
    }
  }

  @Override
  public void close(Step container, Rehearsal rehearsal) {
    Open opened = open.remove(container);
    if (opened.context == null) {
      return;
    }
    Step teardown = container.child(Descriptors.TEARDOWN);
    rehearsal.next(teardown == null ? container : teardown);
    try {
      try {
        node(opened.descriptor).after(opened.context);
      } finally {
        stores.closed(opened.context.getExtensionContext());
        node(opened.descriptor).cleanUp(opened.context);
      }
    } catch (Throwable thrown) {
      rehearsal.failed(thrown);
    } finally {
      rehearsal.next(null);
    }
  }

  @Override
  public void perform(Step unit, Take take) {
    Open parent = open.get(unit.parent);
    if (unit.kind != Kind.SETUP && unit.kind != Kind.TEARDOWN) {
      TestDescriptor descriptor = descriptor(unit);
      if (unit.parent.kind == Kind.TEMPLATE) {
        Invocation invocation = parent.invocations.computeIfAbsent(unit, key -> new Invocation());
        invocation.method = ((MethodBasedTestDescriptor) descriptor).getTestMethod();
        INVOCATION.set(invocation);
      }
      try {
        run(descriptor, parent.context, unit, take);
      } finally {
        INVOCATION.remove();
      }
      return;
    }
    Runnable part = parent.parts.get(unit.id);
    if (part == null) {
      throw new IllegalStateException("the second set-up did not get this far", parent.failure);
    }
    Playback playback = take.begin(unit);
    try {
      part.run();
    } catch (Throwable thrown) {
      playback.failed(thrown);
    } finally {
      playback.end();
    }
  }

  static void invoking(Method method, Object[] arguments) {
    Invocation invocation = INVOCATION.get();
    if (invocation == null || !method.equals(invocation.method)) {
      return;
    }
    if (invocation.arguments == null) {
      invocation.arguments = Snapshot.of(List.of(Root.holding(arguments.clone())));
    } else {
      invocation.arguments.restore(Twins.NONE);
    }
  }

  // A test's `after` is left out: all that it does is to forget what a next run would need.
  private static void run(
      TestDescriptor descriptor, JupiterEngineExecutionContext outer, Step step, Take take) {
    Node<JupiterEngineExecutionContext> node = node(descriptor);
    Playback playback = take.begin(step);
    try {
      if (step.kind == Kind.DYNAMIC) {
        Descriptors.closure(descriptor).ifPresent(playback::watch);
      }
      JupiterEngineExecutionContext context = node.prepare(outer);
      try {
        if (node.shouldBeSkipped(context).isSkipped() && take.isFaulted()) {
          throw new TestAbortedException();
        }
        node.execute(
            node.before(context), new Dynamic(child -> runDynamic(child, context, step, take)));
      } catch (Throwable thrown) {
        playback.failed(thrown);
      }
      node.cleanUp(context);
    } catch (Throwable thrown) {
      playback.failed(thrown);
    } finally {
      playback.end();
    }
  }

  private static void runDynamic(
      TestDescriptor child, JupiterEngineExecutionContext context, Step parent, Take take) {
    String id = Descriptors.id(child);
    Step step = parent.child(id) == null ? parent.unforeseen(id) : parent.child(id);
    if (take.needs(step)) {
      run(child, context, step, take);
    }
  }

  private TestDescriptor descriptor(Step step) {
    Open parent = open.get(step.parent);
    TestDescriptor descriptor = parent.children.get(step.id);
    if (descriptor == null) {
      String cause = parent.failure == null ? "" : " after " + parent.failure;
      throw new IllegalStateException(
          "JUnit did not offer " + step.name + " a second time" + cause);
    }
    return descriptor;
  }

  @SuppressWarnings("unchecked")
  private static Node<JupiterEngineExecutionContext> node(TestDescriptor descriptor) {
    return (Node<JupiterEngineExecutionContext>) descriptor;
  }

  /** Notes each part of a set-up as it goes by, so that it can be run again by itself. */
  private record SecondSetUp(Step testClass, Open opened, Rehearsal rehearsal) implements SetUp {
    @Override
    public void callbacks(JupiterEngineExecutionContext context) {
      if (testClass.held != null) {
        testClass.held.set(Descriptors.held(context));
      }
      next(
          Descriptors.CALLBACKS,
          () -> Members.call(opened.descriptor, "invokeBeforeAllCallbacks", context));
    }

    @Override
    public void method(Method method, Object target, Object[] arguments) {
      next(method.toString(), () -> ReflectionSupport.invokeMethod(method, target, arguments));
    }

    @Override
    public void finished() {
      RUNNING.remove();
      opened.parts.put(Descriptors.TEARDOWN, () -> Releases.spare(this::tearDown));
    }

    // The callbacks of libraries stop servers and delete folders, and judge nothing.
    private void tearDown() {
      Members.call(opened.descriptor, "invokeAfterAllMethods", opened.context);
      try {
        List<AfterAllCallback> callbacks =
            new ArrayList<>(
                opened.context.getExtensionRegistry().getExtensions(AfterAllCallback.class));
        Collections.reverse(callbacks);
        for (AfterAllCallback callback : callbacks) {
          if (Project.contains(
              callback
                  .getClass()
                  .getMethod("afterAll", ExtensionContext.class)
                  .getDeclaringClass())) {
            callback.afterAll(opened.context.getExtensionContext());
          }
        }
      } catch (Exception e) {
        throw Throwables.unchecked(e);
      }
    }

    private void next(String id, Runnable again) {
      opened.parts.put(id, again);
      if (testClass.child(id) != null) {
        rehearsal.next(testClass.child(id));
      }
    }
  }

  private record Dynamic(Consumer<TestDescriptor> action) implements Node.DynamicTestExecutor {
    @Override
    public void execute(TestDescriptor descriptor) {
      action.accept(descriptor);
    }

    @Override
    public Future<?> execute(TestDescriptor descriptor, EngineExecutionListener listener) {
      execute(descriptor);
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public void awaitFinished() {}
  }
}
