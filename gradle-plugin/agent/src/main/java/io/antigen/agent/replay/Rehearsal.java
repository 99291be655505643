package io.antigen.agent.replay;

import io.antigen.agent.isolation.files.FileIsolation;
import io.antigen.agent.record.Step;
import io.antigen.agent.state.StaticField;
import io.antigen.protocol.ReplayReport;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * The one more run of a class's set-up or tear-down, part by part. A part that cannot be repeated
 * (it seeds a database, say) is passed over, and the tests get the state that it really left.
 */
public final class Rehearsal {
  private static final long MIN_TIMEOUT_MILLIS = 60_000;

  private final Memory memory;
  private final Watchdog watchdog;
  private Take take;
  private Playback playback;
  private String trouble = "";

  Rehearsal(Memory memory, Watchdog watchdog) {
    this.memory = memory;
    this.watchdog = watchdog;
  }

  /** Ends the part that is running, and starts this one, unless it is null. */
  public void next(Step part) {
    if (playback != null) {
      end(playback.step);
    }
    if (part != null) {
      FileIsolation.resetOverlay(part);
      if (part.end != null) {
        // A static initializer does not run again. What tests left in its fields is no twin.
        part.end.restore(
            memory.twins, root -> root instanceof StaticField && !part.start.has(root));
      }
      part.start.restore(memory.twins);
      long timeout = MIN_TIMEOUT_MILLIS + 10 * TimeUnit.NANOSECONDS.toMillis(part.nanos);
      take = new Take(part, List.of(), new Limits(timeout, Long.MAX_VALUE), memory);
      watchdog.watch(take);
      playback = take.begin(part);
    }
  }

  public void failed(Throwable thrown) {
    if (playback != null) {
      playback.failed(thrown);
    }
  }

  /** What went wrong first, or else nothing. */
  String trouble() {
    return trouble;
  }

  private void end(Step part) {
    playback.end();
    playback = null;
    watchdog.watch(null);
    FileIsolation.retainNewFiles();
    if (part.end != null) {
      part.end.pair(memory.twins);
    }
    if (take.account.isOver()) {
      if (part.end != null) {
        part.end.restore(memory.twins);
      }
      ReplayReport.Builder report = take.account.report();
      if (trouble.isEmpty()) {
        trouble =
            report.hasFailure()
                ? "it failed at "
                    + report.getFailure().getLocation()
                    + " with "
                    + report.getFailure().getType()
                : report.getDetail();
      }
    }
  }
}
