package io.antigen.agent.replay;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.record.Failures;
import io.antigen.protocol.Deviation;
import io.antigen.protocol.Ending;
import io.antigen.protocol.Failure;
import io.antigen.protocol.FileState;
import io.antigen.protocol.Phase;
import io.antigen.protocol.ReplayReport;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/** What has happened in one replay. The first thing to end it is what gets reported. */
final class Account {
  private static final int MAX_DEVIATIONS = 1_000;
  private static final Names OURS = new Names("io.antigen.agent.", "io.antigen.shaded.");

  private final ReplayReport.Builder report = ReplayReport.newBuilder();
  private final Unreported unreported = new Unreported();
  private boolean over;
  private String suspicion;
  private Failure failure;

  /** Whether the test has failed or has been stopped. */
  synchronized boolean isOver() {
    return over;
  }

  synchronized boolean hasFailed() {
    return report.getEnding() == Ending.ENDING_FAILED;
  }

  synchronized boolean isDelivered() {
    return report.getDelivered();
  }

  synchronized void delivered() {
    if (!over) {
      report.setDelivered(true);
    }
  }

  synchronized void deviated(Deviation.Builder deviation) {
    if (over) {
      return;
    }
    if (report.getDeviationsCount() == MAX_DEVIATIONS) {
      stopped(Ending.ENDING_ERROR, "more than " + MAX_DEVIATIONS + " of its requests changed", "");
    }
    report.addDeviations(deviation.setAfterDelivery(report.getDelivered()));
  }

  synchronized void stopped(Ending ending, String detail, String follower) {
    if (!over) {
      over = true;
      report.setEnding(ending).setDetail(detail).setFollower(follower);
    }
  }

  synchronized void blocked(String detail) {
    stopped(Ending.ENDING_BLOCKED, detail, "");
  }

  synchronized boolean hasFollowerDiverged() {
    return report.getDeviationsList().stream().anyMatch(each -> !each.getFollower().isEmpty());
  }

  /** The failure or the divergence has turned out not to be the fault's doing. */
  synchronized void withdrawOutcome(String detail) {
    over = true;
    report.clearDeviations();
    report.clearFailure().clearFollower().setEnding(Ending.ENDING_BLOCKED).setDetail(detail);
  }

  synchronized void addChangedFile(FileState file) {
    report.addChangedFiles(file);
  }

  /** Something was refused to a thread that may or may not work for the test. */
  synchronized void suspect(String what) {
    suspicion = what;
  }

  /** Whether the test has failed, and only another thread's refusal keeps that from counting. */
  synchronized boolean isInDoubt() {
    return failure != null && suspicion != null && !hasFailed();
  }

  /** Null unless the test has failed. */
  synchronized Failure failure() {
    return failure;
  }

  synchronized void raised(Throwable thrown) {
    unreported.add(thrown, report.getDeviationsCount());
  }

  synchronized void recovered() {
    unreported.clear();
  }

  synchronized void unwinding(Throwable thrown) {
    unreported.unwinding(thrown, report.getDeviationsCount());
  }

  /** The error that a running `finally` block is to throw, or null. */
  synchronized Error pendingError() {
    return unreported.unwinding() instanceof Error error ? error : null;
  }

  synchronized void failed(Throwable thrown, Phase phase, String follower) {
    if (over) {
      return;
    }
    if (Failures.isAssumption(thrown)) {
      report.setEnding(follower.isEmpty() ? Ending.ENDING_ABORTED : report.getEnding());
      return;
    }
    for (Throwable cause : Throwables.chain(thrown)) {
      if (cause instanceof TimeoutException && !(cause instanceof Waits.Expired)) {
        stopped(Ending.ENDING_TIMEOUT, "a wait of its own ran out: " + cause, follower);
      } else if (isNotTheTests(cause)) {
        stopped(Ending.ENDING_ERROR, "it ended with " + cause, follower);
      }
    }
    if (over) {
      return;
    }
    failure = Failures.describe(thrown, phase);
    if (suspicion != null) {
      stopped(Ending.ENDING_BLOCKED, "another thread " + suspicion, follower);
    } else {
      int before = unreported.deviationsBefore(thrown, report.getDeviationsCount());
      while (report.getDeviationsCount() > before) {
        report.removeDeviations(before);
      }
      report.setFailure(failure);
      stopped(Ending.ENDING_FAILED, "", follower);
    }
  }

  synchronized ReplayReport.Builder report() {
    return report.clone();
  }

  private static boolean isNotTheTests(Throwable cause) {
    if (cause instanceof OutOfMemoryError
        || cause instanceof LinkageError
        || cause instanceof Stop) {
      return true;
    }
    if (cause instanceof IOException
        || cause instanceof TimeoutException
        || cause instanceof ExecutionException
        || cause instanceof StackOverflowError) {
      return false;
    }
    // JUnit gives it another thread's stack, and that thread may be inside the agent just then.
    String type = cause.getClass().getName();
    if (type.startsWith("org.junit.") && type.endsWith("$ExecutionTimeoutException")) {
      return false;
    }
    for (StackTraceElement frame : cause.getStackTrace()) {
      if (!Frames.JDK.has(frame.getClassName())) {
        return OURS.has(frame.getClassName());
      }
    }
    return false;
  }
}
