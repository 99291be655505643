package io.antigen.agent.tape;

import io.antigen.agent.tape.TapeRecorder.Track;
import java.util.IdentityHashMap;
import java.util.Map;

/** Plays a tape once. Past its end, values are fresh, and clocks run on from where it left them. */
public final class TapePlayer implements Tape {
  private final TapeRecorder tape;
  private final Map<Track, int[]> positions = new IdentityHashMap<>();
  // For each clock: the time that the test sees, less the JVM's nanoTime and the skipped sleeps.
  private final long[] offsets;
  private long slept;

  public TapePlayer(TapeRecorder tape) {
    this.tape = tape;
    long now = System.nanoTime();
    offsets = new long[] {tape.started[0] - now, tape.started[1] - now};
  }

  @Override
  public synchronized long value(Object site, long real) {
    Track track = tape.track(site);
    int at = advance(track, 1);
    return at < 0 ? real : track.entries[at];
  }

  @Override
  public synchronized long time(Clock clock, Object site, long real) {
    Track track = tape.track(site);
    int at = advance(track, 2);
    long running = System.nanoTime() + slept;
    if (at < 0) {
      return running + offsets[clock.ordinal()];
    }
    // A fault may have made the test wait longer than it did for real.
    long time = track.entries[at] + Math.max(0, slept - track.entries[at + 1]);
    long sinceStart = time - tape.started[clock.ordinal()];
    for (int i = 0; i < offsets.length; i++) {
      offsets[i] = tape.started[i] + sinceStart - running;
    }
    return time;
  }

  @Override
  public synchronized void slept(long nanos) {
    slept += nanos;
  }

  @Override
  public boolean isFull() {
    return false;
  }

  public synchronized long sleptNanos() {
    return slept;
  }

  private int advance(Track track, int width) {
    if (track == null) {
      return -1;
    }
    int[] position = positions.computeIfAbsent(track, key -> new int[1]);
    if (position[0] + width > track.size) {
      return -1;
    }
    position[0] += width;
    return position[0] - width;
  }
}
