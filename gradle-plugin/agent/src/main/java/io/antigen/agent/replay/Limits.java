package io.antigen.agent.replay;

import java.util.concurrent.TimeUnit;

/** How long one replay may go on. Counts come first, since they are the same on a busy machine. */
final class Limits {
  static final long SPARE_TURNS = 50_000_000;
  static final int MAX_REPEATS = 1_000;
  static final long SPARE_SLEEP_NANOS = TimeUnit.HOURS.toNanos(1);

  final long timeoutMillis;
  final long maxTurns;

  /** Turns of loops in the project's code. Threads may race over it: it need not be exact. */
  long turns;

  /** Every hook on the test's threads throws. */
  volatile boolean halted;

  private volatile long deadline;

  Limits(long timeoutMillis, long maxTurns) {
    this.timeoutMillis = timeoutMillis;
    this.maxTurns = maxTurns;
    progressed();
  }

  /** Only a replay that stands still runs out of time. */
  void progressed() {
    deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
  }

  long overdueNanos() {
    return System.nanoTime() - deadline;
  }
}
