package io.antigen.agent.tape;

import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.tape.Tape.Clock;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.MethodHooks;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;

/** Where readings of the clocks and sleeps arrive, from hooks and from {@link ClockCalls}. */
public final class Clocks {
  private static final long MILLISECOND = 1_000_000;

  private Clocks() {}

  public static void install(MethodHooks hooks) {
    LongBinaryOperator wall =
        (site, millis) -> time(Clock.WALL, site, millis * MILLISECOND) / MILLISECOND;
    LongBinaryOperator nano = (site, nanos) -> time(Clock.NANO, site, nanos);
    Bridge.set("wallClock", wall);
    Bridge.set("nanoClock", nano);
    Bridge.set("skipsSleep", (LongPredicate) Clocks::skipsSleep);
    hooks.atExit(
        "java/time/Clock", (none, nothing, real) -> now((Instant) real), "currentInstant(");
  }

  private static Instant now(Instant real) {
    long nanos = TimeUnit.SECONDS.toNanos(real.getEpochSecond()) + real.getNano();
    long taped = time(Clock.WALL, 0, nanos);
    return taped == nanos ? real : Instant.ofEpochSecond(0, taped);
  }

  /** The site is 0 where only the stack can tell it. */
  private static long time(Clock clock, long site, long real) {
    Scope scope = Scopes.current();
    if (scope == null) {
      return real;
    }
    Object key = site == 0 ? Site.here(clock.name()) : Long.valueOf(site);
    return key == null ? real : scope.tape().time(clock, key, real);
  }

  private static boolean skipsSleep(long millis) {
    Scope scope = Scopes.likely();
    try {
      return scope != null && scope.sleep(millis);
    } catch (InterruptedException e) {
      throw Throwables.unchecked(e);
    }
  }
}
