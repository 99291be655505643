package io.antigen.agent.speed;

import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.speed.restassured.DirectCalls;
import io.antigen.agent.speed.restassured.RestAssuredCaches;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Rewrite;
import java.util.List;

/** Spares libraries the work that they would repeat, with the same result, in every replay. */
public final class Caches {
  private Caches() {}

  /** Adds hooks, and returns the rewrites that are needed besides. */
  public static List<Rewrite> install(MethodHooks hooks) {
    if ("false".equals(System.getProperty("antigen.caches"))) {
      return List.of();
    }
    ClientParts.install(hooks);
    RestAssuredCaches.install(hooks);
    return List.of(new DirectCalls());
  }

  /**
   * What is only tried in replays cannot harm a real test, and is checked by each test's control.
   */
  public static boolean inReplay() {
    return Scopes.current() instanceof Playback;
  }

  /** Outside replays, the library's own method runs. */
  public static Hook inReplays(Hook hook) {
    return (self, arguments) -> inReplay() ? hook.enter(self, arguments) : arguments;
  }
}
