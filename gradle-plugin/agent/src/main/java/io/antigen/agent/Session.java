package io.antigen.agent;

import io.antigen.agent.candidate.JdkRedirects;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.guard.Quarantine;
import io.antigen.agent.isolation.files.FileIsolation;
import io.antigen.agent.link.Daemon;
import io.antigen.agent.link.Notices;
import io.antigen.agent.record.Gate;
import io.antigen.agent.record.RealRun;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Taken;
import io.antigen.agent.replay.Execution;
import io.antigen.agent.replay.Replayer;
import io.antigen.agent.session.JvmStateFile;
import io.antigen.agent.session.JvmStateFile.State;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Transformer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * This JVM's part in a simulation. Only when the JVM is about to end is it certain that no real
 * test is to come, so that is when replays run: nothing of them can then reach a real test.
 */
public final class Session {
  public final Connection connection;
  public final RealRun real;
  private final Daemon daemon;
  private final Quarantine quarantine;
  private final JvmStateFile stateFile;
  private final List<Execution> waiting = new ArrayList<>();
  private final Set<ClassLoader> loaders = ConcurrentHashMap.newKeySet();
  private final Map<String, Integer> unsupportedTestCounts = new ConcurrentHashMap<>();
  private final AtomicInteger running = new AtomicInteger();
  private volatile String testThread;
  private volatile boolean due;

  Session(Connection connection, MethodHooks hooks) {
    this.connection = connection;
    daemon = new Daemon(connection);
    stateFile = new JvmStateFile(connection.jvmStateDirectory());
    Gate gate = new Gate(daemon, connection.authorize());
    if (connection.authorize()) {
      JdkRedirects.guard(hooks, gate);
    }
    Taken.mockAdminPaths = connection.mockAdminPaths();
    real = new RealRun(daemon, gate);
    quarantine = new Quarantine(connection, hooks);

    hooks.before("java/lang/Runtime", (runtime, status) -> end(), "exit(");
    hooks.before("java/lang/Shutdown", (none, nothing) -> end(), "shutdown(");
    // From here on, Surefire gives its fork 30 seconds.
    hooks.before(
        "org/apache/maven/surefire/booter/ForkedBooter",
        (booter, none) -> end(),
        "acknowledgedExit(");
    // JUnit's console launcher closes the tests' class loader first.
    hooks.before(
        "java/net/URLClassLoader",
        (loader, none) -> {
          if (loaders.contains(loader)) {
            replay();
          }
        },
        "close(");
  }

  public void started(Execution execution) {
    Transformer.awaitRevisits();
    stateFile.setState(State.TESTING);
    daemon.join();
    due = true;
    testThread = Thread.currentThread().getName();
    running.incrementAndGet();
    synchronized (waiting) {
      waiting.add(execution);
    }
  }

  public void finished() {
    running.decrementAndGet();
  }

  /** Replays need this class loader to be open. */
  public void needs(ClassLoader loader) {
    for (ClassLoader each = loader; each != null; each = each.getParent()) {
      loaders.add(each);
    }
  }

  /** Tests ran that the agent cannot score. */
  public void notScored(String notice) {
    Notices.add(notice);
    due = true;
  }

  /** A test of a framework other than Jupiter has ended. */
  public void countUnsupportedTest(String framework, boolean passed) {
    unsupportedTestCounts.merge(framework, passed ? 1 : 0, Integer::sum);
    due = true;
  }

  private void end() {
    if (Guard.applies() || !due) {
      return;
    }
    if (running.get() > 0) {
      // A real test is ending the JVM. The daemon will miss it, and so fail every gate.
      daemon.flush();
      return;
    }
    due = false;
    replay();
    daemon.leave(unsupportedTestCounts, FileIsolation.listRealReads());
    stateFile.setState(State.FINISHED);
  }

  private void replay() {
    if (running.get() > 0 || Guard.applies()) {
      return;
    }
    List<Execution> executions;
    synchronized (waiting) {
      executions = List.copyOf(waiting);
      waiting.clear();
    }
    replay(executions);
  }

  /** For tests that cannot wait until the JVM ends. Their classes have run for the last time. */
  public void replayEarly(Execution execution) {
    replay(List.of(execution));
  }

  private void replay(List<Execution> executions) {
    if (executions.stream()
        .flatMap(each -> each.classes().stream())
        .noneMatch(Step::holdsReplays)) {
      return;
    }
    stateFile.setState(State.REPLAYING);
    try {
      // The tests' shutdown hooks must find what the real run left.
      Snapshot left = Snapshot.of(real.roots);
      Replayer replayer = new Replayer(daemon);
      quarantine.around(replayer::suspect, () -> replayer.run(executions, testThread));
      left.restore(Twins.NONE);
    } catch (RuntimeException | Error e) {
      Notices.add("The agent failed while replaying: " + e);
    }
    stateFile.setState(State.TESTING);
  }
}
