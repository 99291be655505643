package io.antigen.wiring;

import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.gradle.api.Action;
import org.gradle.api.Describable;
import org.gradle.api.GradleException;
import org.gradle.api.Task;
import org.gradle.api.specs.Spec;
import org.gradle.api.tasks.testing.Test;

/**
 * Enforces a test task's `timeout` in Gradle's place, since Gradle's timer cannot be paused for
 * replays. It is an `onlyIf` predicate because that runs after all configuration, also with the
 * configuration cache, and before Gradle reads the timeout.
 */
final class TaskTimeout implements Spec<Task> {
  private static final long POLL_MILLIS = 100;
  // Unsetting the property would restore its convention.
  private static final Duration UNLIMITED = Duration.ofDays(365);

  @Override
  public boolean isSatisfiedBy(Task task) {
    Duration timeout = task.getTimeout().getOrNull();
    if (timeout == null || !disableGradleTimeout(task)) {
      return true;
    }
    File stateDirectory = new File(task.getTemporaryDir(), "antigen-" + UUID.randomUUID());
    ((Test) task).systemProperty("antigen.jvmStateDirectory", stateDirectory.getPath());
    TaskClock clock = new TaskClock(stateDirectory);
    List<Action<? super Task>> actions = new ArrayList<>();
    for (Action<? super Task> action : task.getActions()) {
      actions.add(isUntimed(action) ? action : new TimedAction(action, clock, timeout));
    }
    task.setActions(actions);
    return true;
  }

  /** False if the build has finalized the property, so that Gradle's own timer applies. */
  private static boolean disableGradleTimeout(Task task) {
    try {
      task.getTimeout().set(UNLIMITED);
      return true;
    } catch (IllegalStateException e) {
      task.getLogger().warn("The timeout of {} is final, so replays count towards it.", task);
      return false;
    }
  }

  private static boolean isUntimed(Action<?> action) {
    return action instanceof Describable
        && ((Describable) action).getDisplayName().endsWith(TestTasks.UNTIMED_ACTION_NAME);
  }

  /** Interrupts the action when the timeout expires, and then fails as Gradle does. */
  private static final class TimedAction implements Action<Task> {
    private final Action<? super Task> action;
    private final TaskClock clock;
    private final Duration timeout;
    private Thread actionThread;
    private long lastPollNanos;
    private boolean expired;

    TimedAction(Action<? super Task> action, TaskClock clock, Duration timeout) {
      this.action = action;
      this.clock = clock;
      this.timeout = timeout;
    }

    @Override
    public void execute(Task task) {
      ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
      startTiming();
      timer.scheduleWithFixedDelay(this::checkTimeout, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
      try {
        action.execute(task);
      } finally {
        timer.shutdown();
        stopTiming();
      }
    }

    private synchronized void startTiming() {
      actionThread = Thread.currentThread();
      lastPollNanos = System.nanoTime();
    }

    private synchronized void checkTimeout() {
      if (actionThread == null || expired) {
        return;
      }
      long nowNanos = System.nanoTime();
      expired = Duration.ofNanos(clock.advance(nowNanos - lastPollNanos)).compareTo(timeout) > 0;
      lastPollNanos = nowNanos;
      if (expired) {
        actionThread.interrupt();
      }
    }

    private synchronized void stopTiming() {
      actionThread = null;
      if (expired) {
        Thread.interrupted();
        throw new GradleException("Timeout has been exceeded");
      }
    }
  }
}
