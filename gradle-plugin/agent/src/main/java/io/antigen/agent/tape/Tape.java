package io.antigen.agent.tape;

/** Takes down random values and times in the real run, and gives them back in replays. */
public interface Tape {
  /** The two clocks of the JVM. Both are taped in nanoseconds. */
  enum Clock {
    WALL,
    NANO;

    long read() {
      return this == WALL ? System.currentTimeMillis() * 1_000_000 : System.nanoTime();
    }
  }

  /** Returns the value to use in place of the real one. */
  long value(Object site, long real);

  /** Returns the time to use in place of the real one. */
  long time(Clock clock, Object site, long real);

  /** The test has slept, or has been spared the wait. */
  void slept(long nanos);

  /** Whether there is no point in offering more values. */
  boolean isFull();
}
