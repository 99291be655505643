package io.antigen.agent.clients;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** Threads for reads that may block. They belong to no test and do not keep the JVM alive. */
public final class Background {
  private static final Executor POOL =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(null, task, "antigen-http", 0, false);
            thread.setDaemon(true);
            return thread;
          });

  private Background() {}

  public static void run(Runnable task) {
    POOL.execute(task);
  }
}
