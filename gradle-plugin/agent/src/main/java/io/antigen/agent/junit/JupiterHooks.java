package io.antigen.agent.junit;

import io.antigen.agent.Session;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.GuestLoader;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.link.Notices;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.protocol.Phase;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Where the agent listens to JUnit. These methods are the same from JUnit 5.9 to 6. */
public final class JupiterHooks {
  private static final String JUPITER = "org/junit/jupiter/engine/JupiterTestEngine";
  private static final String DESCRIPTORS = "org/junit/jupiter/engine/descriptor/";
  private static final String HIERARCHY = "org/junit/platform/engine/support/hierarchical/";
  private static final String GUEST = "io.antigen.agent.junit.jupiter";
  private static final Names LAUNCHER = new Names("org.junit.platform.launcher.");

  private final Session session;
  private final Map<ClassLoader, Engine> engines = new HashMap<>();
  private volatile Engine engine;

  public JupiterHooks(Session session) {
    this.session = session;
  }

  public void install(MethodHooks hooks) {
    hooks.atExit(JUPITER, (self, arguments, root) -> discovered(self, root), "discover(");
    String any = HIERARCHY + "HierarchicalTestEngine";
    hooks.before(any, (self, request) -> tell(to -> to.executionStarted(request[0])), "execute(");
    hooks.after(any, (self, request) -> tell(to -> to.executionFinished(request[0])), "execute(");

    String task = HIERARCHY + "NodeTestTask";
    hooks.before(task, (self, none) -> tell(to -> to.nodeStarted(self)), "execute(");
    hooks.before(task, (self, none) -> tell(to -> to.nodeFinished(self)), "reportCompletion(");
    hooks.at(HIERARCHY + "ThrowableCollector", (self, thrown) -> failed(thrown), "add(");

    String type = DESCRIPTORS + "ClassBasedTestDescriptor";
    hooks.before(
        type,
        (self, context) -> tell(to -> to.beforeAllCallbacks(context[0])),
        "invokeBeforeAllCallbacks(");
    hooks.after(type, (self, context) -> tell(Engine::setUpFinished), "before(");
    hooks.before(type, (self, context) -> tell(to -> to.tearDownStarted(self)), "after(");
    hooks.before(
        "org/junit/platform/commons/util/ReflectionUtils",
        (none, call) -> tell(to -> to.invoking((Method) call[0], call[1], (Object[]) call[2])),
        "invokeMethod(");

    String method = DESCRIPTORS + "TestMethodTestDescriptor";
    hooks.before(
        method,
        (self, arguments) -> threw((Throwable) arguments[2]),
        "invokeTestExecutionExceptionHandlers(");
    hooks.before(
        method, (self, context) -> enter(Phase.PHASE_BODY), "invokeBeforeTestExecutionCallbacks(");
    hooks.before(
        method,
        (self, context) -> enter(Phase.PHASE_AFTER),
        "invokeAfterEachMethods(",
        "invokeAfterEachCallbacks(");
    hooks.before(
        DESCRIPTORS + "DynamicTestTestDescriptor",
        (self, context) -> enter(Phase.PHASE_BODY),
        "execute(");

    hooks.atExit(
        DESCRIPTORS + "AbstractExtensionContext",
        (context, namespace, store) ->
            engine != null ? engine.storeAskedFor(context, namespace[0], store) : store,
        "getStore(Lorg/junit/jupiter/api/extension/ExtensionContext$Namespace;)");

    for (String mode : List.of("SameThread", "SeparateThread")) {
      hooks.before(
          "org/junit/jupiter/engine/extension/" + mode + "TimeoutInvocation",
          (none, arguments) -> limited(Members.call(arguments[1], "toDuration")),
          "<init>(");
    }

    // What a listener does, such as reporting to a server, is not the test's doing.
    String listeners = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
    String[] events = {
      "executionStarted(",
      "dynamicTestRegistered(",
      "reportingEntryPublished(",
      "executionFinished("
    };
    hooks.before(listeners, (self, arguments) -> Scopes.suspend(1), events);
    hooks.after(listeners, (self, arguments) -> Scopes.suspend(-1), events);
    // Nor is the start of a Quarkus application, which may download its own build steps.
    String quarkus = "io/quarkus/test/junit/QuarkusTestExtension";
    hooks.before(quarkus, (self, arguments) -> Scopes.suspend(1), "doJavaStart(");
    hooks.after(quarkus, (self, arguments) -> Scopes.suspend(-1), "doJavaStart(");
  }

  private synchronized Object discovered(Object jupiter, Object root) {
    try {
      engine = engines.computeIfAbsent(jupiter.getClass().getClassLoader(), this::link);
    } catch (RuntimeException | LinkageError e) {
      session.notScored("The agent needs JUnit 5.9 or later, so these tests were not scored: " + e);
    }
    tell(to -> to.discovered(root));
    return root;
  }

  private Engine link(ClassLoader jupiter) {
    // Before version 8, Gradle brings its own launcher, which the tests' class loader cannot see.
    ClassLoader launcher =
        Frames.innermost(LAUNCHER::has)
            .map(frame -> frame.getDeclaringClass().getClassLoader())
            .orElse(jupiter);
    session.needs(jupiter);
    session.needs(launcher);
    ClassLoader guest =
        new GuestLoader(jupiter, GUEST) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            return launcher.loadClass(name);
          }
        };
    try {
      return (Engine)
          guest.loadClass(GUEST + ".Jupiter").getConstructor(Session.class).newInstance(session);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A fault of the agent's must not become the result of a user's test. */
  private void tell(Consumer<Engine> event) {
    try {
      if (engine != null) {
        event.accept(engine);
      }
    } catch (RuntimeException | LinkageError e) {
      Notices.add("The agent could not follow JUnit: " + e);
    }
  }

  private static void enter(Phase phase) {
    Scope scope = Scopes.own();
    if (scope != null && scope.phase() != phase) {
      scope.enter(phase);
    }
  }

  /** JUnit has worked a timeout out, from annotations and its own settings. */
  private static void limited(Duration timeout) {
    if (Scopes.own() instanceof Recorder recorder) {
      long nanos = TimeUnit.NANOSECONDS.convert(timeout);
      Step step = recorder.step;
      step.limitNanos = step.limitNanos == 0 ? nanos : Math.min(step.limitNanos, nanos);
    }
  }

  private static void threw(Throwable thrown) {
    if (Scopes.own() instanceof Playback playback) {
      playback.threw(thrown);
    }
  }

  private static Object failed(Object[] thrown) {
    if (Scopes.own() instanceof Recorder recorder) {
      recorder.failed((Throwable) thrown[0]);
    } else if (Scopes.own() instanceof Playback playback) {
      playback.failed((Throwable) thrown[0]);
      Kind kind = playback.step.kind;
      if (kind == Kind.CLASS || kind == Kind.SETUP || kind == Kind.TEARDOWN) {
        // JUnit must not hear of it, or it would run no more of the class.
        return null;
      }
    }
    return thrown;
  }
}
