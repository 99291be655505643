package io.antigen.agent.replay;

import io.antigen.agent.link.Daemon;
import io.antigen.agent.link.Notices;
import io.antigen.agent.record.Step;
import io.antigen.agent.weave.Bridge;
import io.antigen.protocol.Ending;
import io.antigen.protocol.Replay;
import io.antigen.protocol.ReplayBatch;
import io.antigen.protocol.ReplayReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Asks the daemon for each test's replays, runs them one at a time, and reports what happened. */
public final class Replayer {
  private static final long STACK_BYTES = 8L << 20;
  private static final long ENGINE_MILLIS = TimeUnit.MINUTES.toMillis(2);

  private final Daemon daemon;
  private final Memory memory = new Memory();
  private final Watchdog watchdog = new Watchdog();
  private final List<ReplayReport> unreported = Collections.synchronizedList(new ArrayList<>());
  private volatile Step asking;
  private volatile boolean abandoned;

  public Replayer(Daemon daemon) {
    this.daemon = daemon;
  }

  /** Returns when all is done, or when a replay could not be stopped. */
  public void run(List<Execution> executions, String threadName) {
    Bridge.set("loops", (Runnable) watchdog::turn);
    Unreported.listen();
    // A fault may reach the tests of a later execution.
    Order order =
        new Order(executions.stream().flatMap(each -> each.getAllClasses().stream()).toList());
    Runnable replayAll = () -> executions.forEach(execution -> replay(execution, order));
    Thread thread = new Thread(null, replayAll, threadName, STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    if (!watchdog.supervise(thread)) {
      abandon();
    }
  }

  /** Something was refused to a thread that is not known to work for the running replay. */
  public void suspect(String what) {
    Take take = watchdog.watched();
    if (take != null) {
      take.account.suspect(what);
    }
  }

  private void replay(Execution execution, Order order) {
    List<Step> classes = execution.classes();
    if (classes.stream().noneMatch(Step::holdsReplays) || abandoned) {
      return;
    }
    try {
      execution.reopen(classes, stage -> replay(classes, order, stage));
    } catch (RuntimeException | Error e) {
      Notices.add("The agent could not run the tests again: " + e);
    } finally {
      watchdog.watch(null);
    }
  }

  private void replay(List<Step> classes, Order order, Stage stage) {
    Replays replays = new Replays(classes, order, stage, memory, watchdog);
    for (Step testClass : classes) {
      try {
        visit(testClass, replays);
      } catch (RuntimeException | Error e) {
        Notices.add("The agent could not replay " + testClass.name.className() + ": " + e);
      }
    }
    // The engine now closes what extensions have stored, which is the user's code too.
    watchdog.watch(new Take(null, List.of(), new Limits(ENGINE_MILLIS, Long.MAX_VALUE), memory));
  }

  private void visit(Step step, Replays replays) {
    if (step.mayHaveReplays()) {
      answer(step, replays);
    }
    step.children().forEach(child -> visit(child, replays));
    if (!abandoned) {
      replays.close(step);
    }
  }

  private void answer(Step step, Replays replays) {
    asking = step;
    while (!abandoned) {
      ReplayBatch batch = report();
      if (batch.getReplaysCount() == 0) {
        break;
      }
      for (Replay replay : batch.getReplaysList()) {
        if (!abandoned) {
          unreported.add(replay(step, replay, batch.getTimeoutMillis(), replays));
        }
      }
    }
    asking = null;
  }

  private static ReplayReport replay(Step step, Replay replay, long timeout, Replays replays) {
    try {
      return replays.replay(step, replay.getPatchesList(), timeout);
    } catch (RuntimeException | Error e) {
      return ReplayReport.newBuilder()
          .setEnding(Ending.ENDING_ERROR)
          .setDetail("the agent failed: " + e)
          .build();
    }
  }

  private ReplayBatch report() {
    List<ReplayReport> reports = List.copyOf(unreported);
    unreported.clear();
    return daemon.nextReplays(asking.key, reports);
  }

  private void abandon() {
    Step stuck = asking;
    Take take = watchdog.watched();
    abandoned = true;
    if (stuck != null && take != null) {
      unreported.add(take.account.report().setEnding(Ending.ENDING_TIMEOUT).clearFailure().build());
      daemon.nextReplays(stuck.key, List.copyOf(unreported));
    }
    Notices.add(
        "A replay"
            + (stuck == null ? "" : " of " + stuck.name)
            + " could not be stopped, so the remaining faults of its JVM were not tried.");
  }
}
