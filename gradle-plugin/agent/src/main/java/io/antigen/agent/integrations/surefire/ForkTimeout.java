package io.antigen.agent.integrations.surefire;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.session.JvmStateFile;
import io.antigen.agent.session.JvmStateFile.State;
import io.antigen.agent.weave.MethodHooks;
import java.nio.file.Path;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Excludes replays from `forkedProcessTimeoutInSeconds` of Surefire and Failsafe. Maven compares
 * each fork's start time with the clock every 100 ms; this advances the start time during replays.
 */
final class ForkTimeout {
  static final String FORK_CLIENT =
      "org/apache/maven/plugin/surefire/booterclient/output/ForkClient";

  private final Path stateDirectory;
  private final Map<Object, Long> lastCheckMillis = new WeakHashMap<>();

  ForkTimeout(String connectionFile) {
    stateDirectory = JvmStateFile.getDirectory(Path.of(connectionFile));
  }

  byte[] instrumentForkClient(ClassLoader loader, byte[] bytes) {
    return new MethodHooks()
        .before(FORK_CLIENT, this::excludeReplayTime, "tryToTimeout(JI)")
        .apply(loader, FORK_CLIENT, bytes);
  }

  private synchronized void excludeReplayTime(Object forkClient, Object[] arguments) {
    long nowMillis = (Long) arguments[0];
    int timeoutSeconds = (Integer) arguments[1];
    Long previousMillis = lastCheckMillis.put(forkClient, nowMillis);
    if (timeoutSeconds > 0 && previousMillis != null && mayBeReplaying(forkClient)) {
      // Zero means "not started", and a negative value "timed out".
      Members.<AtomicLong>get(forkClient, "testSetStartedAt")
          .updateAndGet(start -> start > 0 ? start + nowMillis - previousMillis : start);
    }
  }

  // A ForkClient does not know its process, so its fork is identified by what it is not doing.
  private boolean mayBeReplaying(Object forkClient) {
    return JvmStateFile.hasJvmInState(stateDirectory, State.REPLAYING)
        && !(Members.<Boolean>call(forkClient, "hasTestsInProgress")
            && JvmStateFile.hasJvmInState(stateDirectory, State.TESTING));
  }
}
