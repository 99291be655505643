package io.antigen.agent.replay;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.MethodHooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * Failures that have happened, but have not reached JUnit yet: a `finally` block is running, or the
 * assertion was a soft one. If the test ends with one of them, it had failed when that was raised,
 * and no request since then could have saved it.
 */
public final class Unreported {
  private static final int MAX_FAILURES = 1_000;

  private static final Names GROUPS =
      new Names(
          "org.opentest4j.MultipleFailuresError",
          "org.assertj.core.error.AssertJMultipleFailuresError");

  private record Raised(Throwable thrown, int deviations) {}

  private final List<Raised> raised = new ArrayList<>();
  private Throwable unwinding;

  public static void install(MethodHooks hooks) {
    hooks.after(
        "java/lang/AssertionError",
        (error, arguments) -> tell(to -> to.raised((Throwable) error)),
        "<init>(");
  }

  /** The real run has no use for these probes. */
  static void listen() {
    Bridge.set("recoveries", (Runnable) () -> tell(Account::recovered));
    Bridge.set(
        "unwindings", (Consumer<Object>) thrown -> tell(to -> to.unwinding((Throwable) thrown)));
  }

  private static void tell(Consumer<Account> event) {
    if (Scopes.current() instanceof Playback playback) {
      event.accept(playback.take.account);
    }
  }

  void add(Throwable thrown, int deviations) {
    if (raised.size() < MAX_FAILURES) {
      raised.add(new Raised(thrown, deviations));
    }
  }

  /** The test has caught an error. Whether it throws that again may depend on what comes next. */
  void clear() {
    raised.clear();
    unwinding = null;
  }

  /** A `finally` block is to throw this when it is done; with null, it is done. */
  void unwinding(Throwable thrown, int deviations) {
    unwinding = thrown;
    if (thrown != null) {
      add(thrown, deviations);
    }
  }

  /** What a running `finally` block is to throw, or null. */
  Throwable unwinding() {
    return unwinding;
  }

  /** How many of the deviations came before the failure that the test has ended with. */
  int deviationsBefore(Throwable thrown, int all) {
    for (Raised each : raised) {
      if (each.deviations < all && (each.thrown == thrown || isAmong(each.thrown, thrown))) {
        return each.deviations;
      }
    }
    return all;
  }

  // AssertJ reports copies of its soft failures.
  private static boolean isAmong(Throwable failure, Throwable group) {
    return GROUPS.has(group.getClass())
        && Members.<List<Throwable>>call(group, "getFailures").stream()
            .anyMatch(each -> Arrays.equals(each.getStackTrace(), failure.getStackTrace()));
  }
}
