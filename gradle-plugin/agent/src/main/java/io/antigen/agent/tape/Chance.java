package io.antigen.agent.tape;

import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.ExitHook;
import io.antigen.agent.weave.MethodHooks;

/**
 * Tapes randomness where the JDK makes it. Every library, stream and method reference draws from
 * there, and a value drawn below a bound stays below it when a fault has changed the bound.
 */
public final class Chance {
  private Chance() {}

  public static void install(MethodHooks hooks) {
    ExitHook ints = (self, arguments, real) -> (int) draw("int", (int) real);
    ExitHook longs = (self, arguments, real) -> draw("long", (long) real);
    hooks.atExit("java/util/Random", ints, "next(I)");
    hooks.atExit("java/util/concurrent/ThreadLocalRandom", longs, "nextSeed()");
    hooks.atExit("java/util/SplittableRandom", longs, "nextSeed()");
    // What RandomGenerator.getDefault() gives, up to JDK 21 and after it.
    hooks.atExit("jdk/random/L32X64MixRandom", ints, "nextInt()");
    hooks.atExit("jdk/internal/random/L32X64MixRandom", ints, "nextInt()");
    // Every second one comes from a field, which the last test may have filled.
    hooks.atExit(
        "java/util/Random",
        (self, arguments, real) ->
            Double.longBitsToDouble(draw("gaussian", Double.doubleToLongBits((double) real))),
        "nextGaussian()");
    hooks.after(
        "java/security/SecureRandom",
        (self, arguments) -> fill((byte[]) arguments[0]),
        "nextBytes(");
  }

  private static long draw(String kind, long real) {
    Tape tape = tape();
    Site site = tape == null ? null : Site.here(kind);
    return site == null ? real : tape.value(site, real);
  }

  private static void fill(byte[] bytes) {
    Tape tape = tape();
    Site site = tape == null ? null : Site.here("byte");
    for (int i = 0; site != null && i < bytes.length && !tape.isFull(); i++) {
      bytes[i] = (byte) tape.value(site, bytes[i]);
    }
  }

  private static Tape tape() {
    Scope scope = Scopes.likely();
    return scope == null || scope.tape().isFull() ? null : scope.tape();
  }
}
