package io.antigen.agent.junit;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.weave.MethodHooks;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Runs a replay's tasks for the thread pools that a closed Spring context has shut down. */
final class ClosedSpringExecutors {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final Names CONTEXT =
      new Names("org.springframework.context.support.AbstractApplicationContext");

  private final Map<Object, Executor> substitutes = new MapMaker().weakKeys().makeMap();

  void install(MethodHooks hooks) {
    hooks.before(
        POOL,
        (pool, none) -> recordShutdown((ThreadPoolExecutor) pool),
        "shutdown(",
        "shutdownNow(");
    hooks.at(POOL, this::executeRejectedTask, "reject(");
  }

  private void recordShutdown(ThreadPoolExecutor pool) {
    // A scheduled task asks its own pool whether it may run.
    if (!(pool instanceof ScheduledExecutorService) && Frames.any(CONTEXT::has)) {
      int threadCount =
          pool.getCorePoolSize() > 0 ? pool.getCorePoolSize() : pool.getMaximumPoolSize();
      ThreadPoolExecutor substitute =
          new ThreadPoolExecutor(
              threadCount,
              threadCount,
              1,
              TimeUnit.SECONDS,
              new LinkedBlockingQueue<>(),
              // The pool's own factory may reference the closed context.
              new ThreadFactoryBuilder().setDaemon(true).build());
      substitute.allowCoreThreadTimeOut(true);
      substitutes.put(pool, substitute);
    }
  }

  private Object executeRejectedTask(Object pool, Object[] task) {
    Executor substitute = Guard.applies() ? substitutes.get(pool) : null;
    if (substitute == null) {
      return task;
    }
    substitute.execute((Runnable) task[0]);
    return null;
  }
}
