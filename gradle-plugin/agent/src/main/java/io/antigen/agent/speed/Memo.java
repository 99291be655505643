package io.antigen.agent.speed;

import io.antigen.agent.weave.MethodHooks;
import java.util.Optional;
import java.util.function.BiFunction;

/** In replays, answers a library's method with what it last returned for the same key. */
public final class Memo {
  private static final int LIMIT = 256;

  private Memo() {}

  /**
   * @param key all that the result depends on, from the receiver and the arguments; or null to let
   *     the method run
   */
  public static void install(
      MethodHooks hooks, String owner, String signature, BiFunction<Object, Object[], Object> key) {
    Recent<Object, Optional<Object>> results = new Recent<>(LIMIT);
    hooks.at(
        owner,
        (self, arguments) -> {
          Optional<Object> known =
              Caches.inReplay() ? results.get(key.apply(self, arguments)) : null;
          return known == null ? arguments : known.orElse(null);
        },
        signature);
    hooks.atExit(
        owner,
        (self, arguments, result) -> {
          Object inputs = Caches.inReplay() ? key.apply(self, arguments) : null;
          if (inputs != null) {
            results.put(inputs, Optional.ofNullable(result));
          }
          return result;
        },
        signature);
  }
}
