package io.antigen.agent.weave;

import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** Copied into java.lang by {@link Bridge}, so it may use the JDK only. */
public final class BridgeTemplate {
  public static volatile BiFunction<Object, Object[], Object>[] hooks;
  public static LongBinaryOperator wallClock;
  public static LongBinaryOperator nanoClock;
  public static LongPredicate skipsSleep;
  public static IntConsumer touches;
  public static IntConsumer initializers;
  public static Consumer<Object> assignments;
  public static volatile BiFunction<Object, Long, Long> counters;
  public static volatile Runnable loops;
  public static volatile Runnable recoveries;
  public static volatile Consumer<Object> unwindings;
  public static volatile BiPredicate<Object, String> releases;
  public static volatile Consumer<String> releaseReferences;
  public static volatile UnaryOperator<Object> spies;
  public static volatile Consumer<Object> fileResizes;

  private BridgeTemplate() {}

  public static Object call(int hook, Object self, Object[] arguments) {
    return hooks[hook].apply(self, arguments);
  }

  public static long currentTimeMillis(int site) {
    return wallClock.applyAsLong(site, System.currentTimeMillis());
  }

  public static long currentTimeMillis() {
    return currentTimeMillis(0);
  }

  public static long nanoTime(int site) {
    return nanoClock.applyAsLong(site, System.nanoTime());
  }

  public static long nanoTime() {
    return nanoTime(0);
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(Duration duration) throws InterruptedException {
    sleep(Math.max(0, duration.toMillis()), duration.toNanosPart() % 1_000_000);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    if (millis <= 0 || !skipsSleep.test(millis)) {
      Thread.sleep(millis, nanos);
    }
  }

  public static void touch(int access) {
    touches.accept(access);
  }

  public static Object spied(Object collection) {
    UnaryOperator<Object> standIns = spies;
    return standIns == null ? collection : standIns.apply(collection);
  }

  public static void initializer(int depth) {
    initializers.accept(depth);
  }

  public static void recordAssignment(Object value) {
    assignments.accept(value);
  }

  public static long counted(Object counter, long value) {
    return counters == null ? value : counters.apply(counter, value);
  }

  public static int counted(Object counter, int value) {
    return (int) counted(counter, (long) value);
  }

  public static void recovered() {
    if (recoveries != null) {
      recoveries.run();
    }
  }

  public static void unwinding(Object thrown) {
    if (unwindings != null) {
      unwindings.accept(thrown);
    }
  }

  public static boolean spares(Object receiver, String method) {
    return releases != null && releases.test(receiver, method);
  }

  public static void refersToRelease(String owner) {
    if (releaseReferences != null) {
      releaseReferences.accept(owner);
    }
  }

  public static void reportFileResize(Object file) {
    fileResizes.accept(file);
  }

  public static void loop() {
    Runnable watcher = loops;
    if (watcher != null) {
      watcher.run();
    }
  }
}
