package io.antigen.agent.junit.jupiter;

import io.antigen.agent.record.Step;
import io.antigen.agent.replay.Execution;
import io.antigen.agent.replay.Stage;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.hierarchical.Node;

/** One real execution of Jupiter, and its second in a launcher that no listener hears of. */
final class JupiterExecution implements Execution {
  private static final ThreadLocal<Driver> DRIVER = new ThreadLocal<>();

  private final ConfigurationParameters settings;
  private final Stores stores;
  private final ClassLoader contextLoader = Thread.currentThread().getContextClassLoader();
  private final Map<Step, Class<?>> classes = new LinkedHashMap<>();
  private final List<Step> discardedReaders = new ArrayList<>();
  private final Set<Object> reached;

  JupiterExecution(ConfigurationParameters settings, Stores stores, Set<Object> reached) {
    this.reached = reached;
    this.settings = settings;
    this.stores = stores;
  }

  synchronized void add(Step step, Class<?> testClass) {
    classes.put(step, testClass);
  }

  /** A class with no replays of its own is kept only if a fault may reach the state it uses. */
  synchronized void finished(Step testClass, Set<Root> sharedRoots) {
    List<Snapshot> snapshots =
        testClass.tree().flatMap(step -> Stream.of(step.start, step.readOnce)).toList();
    Set<Object> used = Snapshot.places(snapshots);
    testClass.tree().forEach(step -> used.addAll(step.aliasedOnce.keySet()));
    if (testClass.holdsReplays() || used.stream().anyMatch(reached::contains)) {
      reached.addAll(used);
    } else {
      forget(testClass);
      // A faulty replay may still change state that its real run never accessed.
      Step reader = Step.addReader("a test", testClass.name, null);
      snapshots.forEach(each -> reader.readOnce.addReads(each, sharedRoots::contains));
      discardedReaders.add(reader);
    }
  }

  @Override
  public synchronized List<Step> getAllClasses() {
    return Stream.concat(classes.keySet().stream(), discardedReaders.stream()).toList();
  }

  synchronized void forget(Step step) {
    classes.remove(step);
  }

  @Override
  public synchronized List<Step> classes() {
    return List.copyOf(classes.keySet());
  }

  @Override
  public void reopen(List<Step> wanted, Consumer<Stage> work) {
    Thread.currentThread().setContextClassLoader(contextLoader);
    Driver driver = new Driver(work);
    DRIVER.set(driver);
    try {
      PrivateLauncher.run(wanted.stream().map(classes::get).toList(), settings);
    } finally {
      DRIVER.remove();
      stores.forgetAll();
    }
    if (!driver.ran) {
      throw new IllegalStateException("JUnit did not start");
    }
  }

  /** The second execution is about to start: it is to run nothing by itself. */
  static void takeOver(TestDescriptor root) {
    Driver driver = DRIVER.get();
    if (driver != null) {
      driver.replace(root);
    }
  }

  private final class Driver {
    private final Consumer<Stage> work;
    private boolean ran;

    Driver(Consumer<Stage> work) {
      this.work = work;
    }

    void replace(TestDescriptor root) {
      List<TestDescriptor> children = List.copyOf(root.getChildren());
      children.forEach(root::removeChild);
      children.forEach(child -> child.setParent(root));
      root.addChild(new Replays(root, children));
    }

    /**
     * The only node that the engine sees. It gets the engine's context, and does the rest itself.
     */
    private final class Replays extends AbstractTestDescriptor
        implements Node<JupiterEngineExecutionContext> {
      private final List<TestDescriptor> testClasses;

      Replays(TestDescriptor root, List<TestDescriptor> testClasses) {
        super(root.getUniqueId().append("antigen", "replays"), "replays");
        this.testClasses = testClasses;
      }

      @Override
      public Type getType() {
        return Type.CONTAINER;
      }

      @Override
      public JupiterEngineExecutionContext prepare(JupiterEngineExecutionContext engine) {
        ran = true;
        stores.opened(engine.getExtensionContext());
        work.accept(new JupiterStage(engine, testClasses, stores));
        return engine;
      }
    }
  }
}
