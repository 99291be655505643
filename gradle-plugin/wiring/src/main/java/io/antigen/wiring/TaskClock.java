package io.antigen.wiring;

import java.io.File;
import java.util.HashMap;
import java.util.Map;

/**
 * Measures how long a test task would have run without replays. Each test JVM's agent publishes its
 * state as a file named `ID.STATE` in `stateDirectory`.
 */
final class TaskClock {
  private static final class TestJvm {
    String state;
    // Its own replay time, plus that of the JVMs that it had to wait for.
    long delayNanos;
  }

  private final File stateDirectory;
  private final Map<String, TestJvm> jvms = new HashMap<>();
  private long totalNanos;

  TaskClock(File stateDirectory) {
    this.stateDirectory = stateDirectory;
  }

  /** Adds `nanos` of wall time, and returns the elapsed time without replays, or a lower bound. */
  long advance(long nanos) {
    totalNanos += nanos;
    readStates();
    long elapsedNanos = 0;
    for (TestJvm jvm : jvms.values()) {
      if (jvm.state.equals("REPLAYING")) {
        jvm.delayNanos += nanos;
      } else if (jvm.state.equals("TESTING")) {
        elapsedNanos = Math.max(elapsedNanos, totalNanos - jvm.delayNanos);
      }
    }
    boolean idle = jvms.values().stream().allMatch(jvm -> jvm.state.equals("FINISHED"));
    return idle ? totalNanos - getFinishedDelayNanos() : elapsedNanos;
  }

  private void readStates() {
    String[] names = stateDirectory.list();
    Map<String, String> states = new HashMap<>();
    for (String name : names == null ? new String[0] : names) {
      int dot = name.lastIndexOf('.');
      states.put(name.substring(0, dot + 1), name.substring(dot + 1));
    }
    jvms.forEach((id, jvm) -> jvm.state = states.getOrDefault(id, jvm.state));
    states.keySet().removeAll(jvms.keySet());
    states.forEach(
        (id, state) -> {
          TestJvm jvm = new TestJvm();
          jvm.state = state;
          // With forkEvery, it replaces one of the finished JVMs, and Gradle does not say which.
          jvm.delayNanos = getFinishedDelayNanos();
          jvms.put(id, jvm);
        });
  }

  private long getFinishedDelayNanos() {
    return jvms.values().stream()
        .filter(jvm -> jvm.state.equals("FINISHED"))
        .mapToLong(jvm -> jvm.delayNanos)
        .max()
        .orElse(0);
  }
}
