package io.antigen.agent.replay;

import io.antigen.agent.scope.Scopes;
import io.antigen.protocol.Ending;
import java.util.concurrent.TimeUnit;

/** Ends replays that would not end: politely if it can, and else by giving up their thread. */
final class Watchdog {
  private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long PAUSE_MILLIS = 100;
  private static final int TURNS_BETWEEN_CHECKS = 1 << 10;

  private volatile Take watched;
  private long idleTurns;

  /** Null between replays. */
  synchronized void watch(Take take) {
    watched = take;
    Thread.interrupted();
  }

  Take watched() {
    return watched;
  }

  /** Called for each turn of a loop in the project's code, on any thread. */
  void turn() {
    Take take = watched;
    long turns = take == null ? ++idleTurns : ++take.limits.turns;
    boolean due = turns % TURNS_BETWEEN_CHECKS == 0 || take != null && take.limits.halted;
    if (due && Scopes.origin() instanceof Playback playback) {
      if (playback.take.limits.turns > playback.take.limits.maxTurns) {
        throw playback.stop(Ending.ENDING_TIMEOUT, "it did not leave a loop");
      }
      // What a set-up has started may run on, and so may a worker that later tests share.
      if (playback.isOpen() || playback.wasStopped()) {
        playback.check();
      }
    }
  }

  /** Waits for the thread, and returns false if it had to be given up. */
  boolean supervise(Thread thread) {
    boolean interrupted = false;
    try {
      while (thread.isAlive()) {
        try {
          thread.join(PAUSE_MILLIS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
        if (!intervene(thread)) {
          return false;
        }
      }
      return true;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private synchronized boolean intervene(Thread thread) {
    Take take = watched;
    if (take == null) {
      return true;
    }
    synchronized (take.limits) {
      long overdue = take.limits.overdueNanos();
      if (overdue > 0) {
        long seconds = TimeUnit.MILLISECONDS.toSeconds(take.limits.timeoutMillis);
        take.account.stopped(
            Ending.ENDING_TIMEOUT, "it did not end within " + seconds + " seconds", "");
        take.limits.halted = true;
        thread.interrupt();
      }
      return overdue < GRACE_NANOS;
    }
  }
}
