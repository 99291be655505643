package io.antigen.agent.junit.jupiter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.synchronizedMap;
import static java.util.Collections.synchronizedSet;

import com.google.common.collect.Sets;
import io.antigen.agent.Session;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.junit.Engine;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.tape.Counters;
import io.antigen.agent.weave.Transformer;
import java.lang.reflect.Method;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.engine.descriptor.ClassBasedTestDescriptor;
import org.junit.jupiter.engine.descriptor.JupiterEngineDescriptor;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;

/** Turns what Jupiter does into steps, and passes on to a replay what concerns it. */
public final class Jupiter implements Engine {
  private final Session session;
  private final Stores stores = new Stores();
  private final Map<Object, JupiterExecution> executions = synchronizedMap(new IdentityHashMap<>());
  private final Map<Object, Quarkus> quarkus = synchronizedMap(new IdentityHashMap<>());
  private final Map<Object, RealNode> nodes = synchronizedMap(new IdentityHashMap<>());

  // What the faults of any execution so far may reach.
  private final Set<Object> reachableState = synchronizedSet(Sets.newIdentityHashSet());

  public Jupiter(Session session) {
    this.session = session;
  }

  @Override
  public void discovered(Object root) {
    if (Scopes.own() != null) {
      return;
    }
    boolean grown = false;
    for (TestDescriptor child : List.copyOf(((TestDescriptor) root).getChildren())) {
      Class<?> testClass = ((ClassBasedTestDescriptor) child).getTestClass();
      if (isInShard(testClass)) {
        grown |= Project.adopt(testClass);
        session.needs(testClass.getClassLoader());
      } else {
        child.removeFromHierarchy();
      }
    }
    if (grown) {
      Transformer.revisit(Project::isTestCode);
    }
  }

  /** By name alone, so that every JVM of every shard agrees without asking. */
  private boolean isInShard(Class<?> testClass) {
    CRC32 hash = new CRC32();
    hash.update(testClass.getName().getBytes(UTF_8));
    return hash.getValue() % session.connection.shardCount() == session.connection.shardIndex() - 1;
  }

  @Override
  public void executionStarted(Object given) {
    ExecutionRequest request = (ExecutionRequest) given;
    // A test may run an engine of its own.
    if (!(request.getRootTestDescriptor() instanceof JupiterEngineDescriptor root)
        || Scopes.own() != null) {
      return;
    }
    if (Guard.applies()) {
      JupiterExecution.takeOver(root);
    } else {
      JupiterExecution execution =
          new JupiterExecution(request.getConfigurationParameters(), stores, reachableState);
      executions.put(root, execution);
      if (root.getConfiguration().isParallelExecutionEnabled()) {
        Counters.startTaping();
        session.real.parallel = true;
      }
      quarkus.put(root, new Quarkus(session, execution));
      session.started(execution);
    }
  }

  @Override
  public void executionFinished(Object request) {
    TestDescriptor root = ((ExecutionRequest) request).getRootTestDescriptor();
    if (executions.remove(root) != null) {
      quarkus.remove(root);
      stores.forgetAll();
      session.finished();
    }
  }

  @Override
  public void nodeStarted(Object task) {
    TestDescriptor descriptor = Members.get(task, "testDescriptor");
    TestDescriptor parent = descriptor.getParent().orElse(null);
    if (parent == null) {
      return;
    }
    RealNode outer = nodes.get(parent);
    JupiterExecution execution = executions.get(parent);
    if (outer != null) {
      nodes.put(descriptor, new RealNode(descriptor, outer.step, session.real));
    } else if (execution != null) {
      Class<?> testClass = ((ClassBasedTestDescriptor) descriptor).getTestClass();
      quarkus.get(parent).classStarting(testClass);
      RealNode node = new RealNode(descriptor, null, session.real);
      nodes.put(descriptor, node);
      execution.add(node.step, testClass);
    }
  }

  @Override
  public void nodeFinished(Object task) {
    TestDescriptor descriptor = Members.get(task, "testDescriptor");
    RealNode node = nodes.remove(descriptor);
    if (node == null) {
      return;
    }
    node.end(!Members.<Boolean>get(task, "started"));
    if (node.step.parent == null) {
      TestDescriptor root = descriptor.getParent().orElseThrow();
      quarkus.get(root).classFinished();
      executions.get(root).finished(node.step, session.real.roots);
    }
  }

  @Override
  public void beforeAllCallbacks(Object context) {
    SetUp setUp = SetUp.RUNNING.get();
    if (setUp != null) {
      setUp.callbacks((JupiterEngineExecutionContext) context);
    }
    if (setUp instanceof RealNode node && node.step.parent == null) {
      quarkus
          .get(node.descriptor.getParent().orElseThrow())
          .settingUp(node.step, ((JupiterEngineExecutionContext) context).getExtensionContext());
    }
  }

  @Override
  public void invoking(Method method, Object target, Object[] arguments) {
    SetUp setUp = SetUp.RUNNING.get();
    if (setUp != null && Descriptors.isBeforeAll(method)) {
      setUp.method(method, target, arguments);
    } else if (Scopes.own() instanceof Recorder recorder) {
      if (target != null && Project.contains(target.getClass())) {
        recorder.recordInstanceUse();
      }
    } else {
      JupiterStage.invoking(method, arguments);
    }
  }

  @Override
  public void setUpFinished() {
    SetUp setUp = SetUp.RUNNING.get();
    if (setUp != null) {
      setUp.finished();
    }
  }

  @Override
  public void tearDownStarted(Object descriptor) {
    RealNode node = nodes.get(descriptor);
    if (node != null) {
      node.tearDown();
    }
  }

  @Override
  public Object storeAskedFor(Object context, Object namespace, Object store) {
    return stores.watch(
        (ExtensionContext) context,
        (ExtensionContext.Namespace) namespace,
        (ExtensionContext.Store) store);
  }
}
