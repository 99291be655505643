package io.antigen.agent.replay;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Awaitility and assertTimeoutPreemptively give a task so much time by the wall clock. In a replay
 * only taped time counts, or a busy machine would turn an escape into a catch.
 */
public final class Waits {
  /** The task took too long by the taped clock. */
  static final class Expired extends TimeoutException {
    private static final long serialVersionUID = 1;
  }

  private static final Names LIBRARIES = new Names("org.awaitility.", "org.junit.");

  private Waits() {}

  public static void install(MethodHooks hooks) {
    hooks.at("java/util/concurrent/FutureTask", Waits::get, "get(J");
  }

  private static Object get(Object future, Object[] arguments) throws Exception {
    // Other code may count on a wait running out.
    if (!(Scopes.current() instanceof Playback playback)
        || !Frames.calledBy(LIBRARIES::has, Frames.JDK)) {
      return arguments;
    }
    long before = playback.sleptBefore(future);
    Object result = ((Future<?>) future).get();
    if (playback.tape().sleptNanos() - before
        > Math.max(0, ((TimeUnit) arguments[1]).toNanos((long) arguments[0]))) {
      throw new Expired();
    }
    return result;
  }
}
