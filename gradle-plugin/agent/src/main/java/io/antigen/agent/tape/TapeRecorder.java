package io.antigen.agent.tape;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** One test's tape in the real run: for each call site, what it got, in order. */
public final class TapeRecorder implements Tape {
  private static final int MAX_ENTRIES = 200_000;
  // A busy wait reads one site without end, and must leave room for the others.
  private static final int MAX_TIMES_FOR_A_SITE = 10_000;

  /** Values, or for a clock pairs of the time and of how long the test had slept by then. */
  static final class Track {
    long[] entries = new long[2];
    int size;

    void add(long entry) {
      if (size == entries.length) {
        entries = Arrays.copyOf(entries, 2 * size);
      }
      entries[size++] = entry;
    }
  }

  final long[] started = {Clock.WALL.read(), Clock.NANO.read()};
  private final Map<Object, Track> tracks = new HashMap<>();
  private int size;
  private long slept;

  @Override
  public synchronized long value(Object site, long real) {
    tracks.computeIfAbsent(site, key -> new Track()).add(real);
    size++;
    return real;
  }

  @Override
  public synchronized long time(Clock clock, Object site, long real) {
    Track track = tracks.computeIfAbsent(site, key -> new Track());
    if (track.size < 2 * MAX_TIMES_FOR_A_SITE) {
      track.add(real);
      track.add(slept);
    }
    return real;
  }

  @Override
  public synchronized void slept(long nanos) {
    slept += nanos;
  }

  @Override
  public synchronized boolean isFull() {
    return size >= MAX_ENTRIES;
  }

  public synchronized long sleptNanos() {
    return slept;
  }

  synchronized Track track(Object site) {
    return tracks.get(site);
  }
}
