package io.antigen.agent.record;

import io.antigen.agent.jvm.Frames;
import io.antigen.protocol.Failure;
import io.antigen.protocol.Phase;
import java.util.Set;

/** What a test's exception says. */
public final class Failures {
  private static final int MAX_MESSAGE = 4_000;
  private static final Set<String> ASSUMPTIONS =
      Set.of(
          "org.opentest4j.TestAbortedException", "org.junit.internal.AssumptionViolatedException");

  private Failures() {}

  public static boolean isAssumption(Throwable thrown) {
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      if (ASSUMPTIONS.contains(type.getName())) {
        return true;
      }
    }
    return false;
  }

  public static Failure describe(Throwable thrown, Phase phase) {
    return Failure.newBuilder()
        .setType(thrown.getClass().getName())
        .setMessage(shorten(thrown.getMessage()))
        .setAssertion(isAssertion(thrown))
        .setLocation(Frames.location(thrown))
        .setPhase(phase)
        .build();
  }

  private static boolean isAssertion(Throwable thrown) {
    return thrown instanceof AssertionError
        || thrown.getClass().getName().equals("org.awaitility.core.ConditionTimeoutException");
  }

  // Cut between words: half a secret would no longer be recognized and masked.
  private static String shorten(String message) {
    if (message == null || message.length() <= MAX_MESSAGE) {
      return message == null ? "" : message;
    }
    int end = MAX_MESSAGE;
    while (end > 0 && " \n\",".indexOf(message.charAt(end)) < 0) {
      end--;
    }
    return message.substring(0, end) + " ...";
  }
}
