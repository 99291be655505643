package io.antigen.agent.replay;

import io.antigen.agent.isolation.files.FileRoot;
import io.antigen.agent.record.Step;
import io.antigen.agent.state.Twins;
import io.antigen.protocol.Ending;
import io.antigen.protocol.Patch;
import io.antigen.protocol.ReplayReport;
import java.util.List;

/** Replays the tests of one execution. */
final class Replays {
  private static final int REPEATS_IN_DOUBT = 2;

  private final Order order;
  private final Containers containers;
  private final Runs runs;
  private final Followers followers;

  Replays(List<Step> classes, Order order, Stage stage, Memory memory, Watchdog watchdog) {
    this.order = order;
    containers = new Containers(classes, stage, memory, watchdog);
    runs = new Runs(stage, order, memory, watchdog);
    followers = new Followers(order, runs, containers, memory);
  }

  ReplayReport replay(Step target, List<Patch> patches, long timeoutMillis) {
    Step unit = target.unit();
    containers.open(unit.parent);
    long started = System.nanoTime();
    Account account = play(target, patches, timeoutMillis);
    // A pool's or a heartbeat's thread may have been refused something by coincidence. If the test
    // fails in the very same way with nothing refused, that was not why.
    for (int i = 0; i < REPEATS_IN_DOUBT && account.isInDoubt(); i++) {
      Account again = play(target, patches, timeoutMillis);
      account = account.failure().equals(again.failure()) ? again : account;
    }
    ReplayReport.Builder report = account.report().setNanos(System.nanoTime() - started);
    String trouble = containers.trouble(unit);
    if (patches.isEmpty() && report.getEnding() != Ending.ENDING_PASSED && !trouble.isEmpty()) {
      report.setSetupProblem(trouble);
    }
    return report.build();
  }

  private Account play(Step target, List<Patch> patches, long timeoutMillis) {
    Take take = runs.take(target, patches, timeoutMillis);
    try {
      if (runs.baseline(target) == null) {
        runs.control(take);
      } else {
        runs.play(target.unit(), take, Runs.NOTHING);
      }
      if (take.account.isDelivered() && !take.account.isOver()) {
        followers.follow(take);
        reportChangedFiles(take);
      }
    } finally {
      take.unexpected.restore(Twins.NONE);
    }
    return take.account;
  }

  /** Readers in other JVMs are known only to the daemon. */
  private void reportChangedFiles(Take take) {
    for (FileRoot file : take.changedFiles) {
      if (file.hasUnfollowedReader(take.target.unit(), order::contains)) {
        take.account.blocked(
            "it changed "
                + file.toMessage().getPath()
                + ", which a test of another JUnit launch or framework reads");
      } else if (!take.account.isOver()) {
        take.account.addChangedFile(file.toMessage());
      }
    }
  }

  /** No more replays are to come of the step, or of any inside it. */
  void close(Step step) {
    containers.close(step);
  }
}
