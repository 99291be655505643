package io.antigen.agent.replay;

import com.google.common.collect.Sets;
import io.antigen.agent.scope.Scopes;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads and tasks that a replayed test has started. A sleep may be its way to wait for them.
 */
final class Helpers {
  private static final long PAUSE_NANOS = 200_000;

  private final Thread main = Thread.currentThread();
  private final Set<Object> started = Sets.newIdentityHashSet();

  synchronized void add(Object helper) {
    started.add(helper);
  }

  synchronized void remove(Object helper) {
    started.remove(helper);
  }

  synchronized boolean includesCaller() {
    // A stream's task may fork itself, and so have ended on one thread while it runs on another.
    boolean task = Scopes.helper() != Thread.currentThread();
    return task || Thread.currentThread() == main || started.contains(Thread.currentThread());
  }

  /** Really sleeps, for at most so long, while any other part of the test is at work. */
  void await(long millis) throws InterruptedException {
    long start = System.nanoTime();
    while (!Thread.interrupted()) {
      if (!othersAreBusy() || System.nanoTime() - start >= TimeUnit.MILLISECONDS.toNanos(millis)) {
        return;
      }
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    throw new InterruptedException("sleep interrupted");
  }

  private synchronized boolean othersAreBusy() {
    started.removeIf(
        helper ->
            helper instanceof Thread thread
                ? thread.getState() == Thread.State.TERMINATED
                : helper instanceof Future<?> future && future.isDone());
    boolean onMain = Thread.currentThread() == main;
    int own = !onMain && started.contains(Scopes.helper()) ? 1 : 0;
    return started.size() > own || !onMain && main.getState() != Thread.State.WAITING;
  }
}
