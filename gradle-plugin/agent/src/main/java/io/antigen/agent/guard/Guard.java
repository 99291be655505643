package io.antigen.agent.guard;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scopes;
import io.antigen.protocol.Ending;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;

/** Whom the guards apply to: every thread while replays run, and their own threads for ever. */
public final class Guard {
  // They work for no test, and run whenever garbage is collected: closing a TLS socket, say.
  private static final Names COLLECTORS =
      new Names("java.lang.ref.Finalizer", "jdk.internal.ref.CleanerImpl");

  private static volatile Consumer<String> suspicions;
  private static volatile boolean everRaised;

  private Guard() {}

  /**
   * @param suspect hears of what was refused to a thread that no replay is known to have started
   */
  static void raise(Consumer<String> suspect) {
    everRaised = true;
    suspicions = suspect;
  }

  static void lower() {
    suspicions = null;
  }

  public static boolean applies() {
    return everRaised && (suspicions != null || Scopes.origin() instanceof Playback);
  }

  /** The build tool goes on talking to its own process. */
  public static boolean exempts() {
    return !(Scopes.origin() instanceof Playback) && Frames.any(Frames.BUILD_TOOLS::has);
  }

  /** The replay that this thread works for, or null. */
  public static Playback playback() {
    if (Scopes.origin() instanceof Playback playback && playback.isOpen()) {
      return playback;
    }
    return Scopes.likely() instanceof Playback playback ? playback : null;
  }

  /**
   * Throws, unless the caller is the build tool.
   *
   * @param what completes the words "it tried to"
   */
  public static void forbid(String what) {
    forbid(what, IOException::new);
  }

  /**
   * @param exceptionFactory makes what a thread that works for no replay gets, from its message
   */
  static void forbid(String what, Function<String, Exception> exceptionFactory) {
    if (exempts()) {
      return;
    }
    String location = Frames.location();
    String deed = "tried to " + what + (location.isEmpty() ? "" : " at " + location);
    Playback playback = playback();
    if (playback != null) {
      throw playback.stop(Ending.ENDING_BLOCKED, "it " + deed);
    }
    Consumer<String> suspect = suspicions;
    if (suspect != null && !Frames.any(COLLECTORS::has)) {
      suspect.accept(deed);
    }
    throw Throwables.unchecked(exceptionFactory.apply("Antigen's replays may not " + what));
  }
}
