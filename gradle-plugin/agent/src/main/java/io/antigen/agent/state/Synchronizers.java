package io.antigen.agent.state;

import com.google.common.collect.MapMaker;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;

/**
 * A future, latch or semaphore is restored only if a test changes it. If a server's thread does, a
 * replay would wait for a signal that is never repeated.
 */
public final class Synchronizers {
  private static final String PACKAGE = "java/util/concurrent/";

  // Those that are in shared state, and whether a test has changed each.
  private static final Map<Object, Boolean> CHANGED_BY_TEST = new MapMaker().weakKeys().makeMap();
  private static volatile boolean anyShared;

  private Synchronizers() {}

  public static void install(MethodHooks hooks) {
    hooks.before(
        PACKAGE + "CompletableFuture",
        Synchronizers::recordChange,
        "cancel(",
        "complete(",
        "completeExceptionally(");
    hooks.before(PACKAGE + "CountDownLatch$Sync", Synchronizers::recordChange, "tryRelease");
    hooks.before(
        PACKAGE + "Semaphore$Sync",
        Synchronizers::recordChange,
        "drainPermits(",
        "nonfairTryAcquire",
        "tryRelease");
    hooks.before(PACKAGE + "Semaphore$FairSync", Synchronizers::recordChange, "tryAcquire");
  }

  static boolean isSynchronizer(Object object) {
    return object instanceof CompletableFuture || object instanceof AbstractQueuedSynchronizer;
  }

  static void recordCopy(Object synchronizer) {
    CHANGED_BY_TEST.putIfAbsent(synchronizer, false);
    anyShared = true;
  }

  static boolean isChangedByTest(Object synchronizer) {
    return CHANGED_BY_TEST.getOrDefault(synchronizer, false);
  }

  private static void recordChange(Object synchronizer, Object[] arguments) {
    if (anyShared && CHANGED_BY_TEST.containsKey(synchronizer) && Scopes.current() != null) {
      CHANGED_BY_TEST.put(synchronizer, true);
    }
  }
}
