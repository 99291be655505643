package io.antigen.agent.tape;

import com.google.common.collect.MapMaker;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.Bridge;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * When tests run in parallel, the number that a static counter gives each is a matter of chance.
 */
public final class Counters {
  private static final Map<Object, Boolean> SHARED = new MapMaker().weakKeys().makeMap();

  private Counters() {}

  public static void share(Object counter) {
    SHARED.put(counter, true);
  }

  public static void startTaping() {
    Bridge.set("counters", (BiFunction<Object, Long, Long>) Counters::counted);
  }

  private static Long counted(Object counter, Long real) {
    Scope scope = Scopes.current();
    Site site = scope != null && SHARED.containsKey(counter) ? Site.here("count") : null;
    return site == null || scope.tape().isFull()
        ? real
        : Long.valueOf(scope.tape().value(site, real));
  }
}
