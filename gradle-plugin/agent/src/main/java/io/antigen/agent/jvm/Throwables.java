package io.antigen.agent.jvm;

import java.util.ArrayList;
import java.util.List;

/** Small helps with exceptions. */
public final class Throwables {
  private static final int MAX_CAUSES = 20;

  private Throwables() {}

  /** Throws the exception as it is, checked or not. The return type lets callers write `throw`. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }

  /** The exception and its causes, which may form a circle. */
  public static List<Throwable> chain(Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    for (Throwable t = thrown; t != null && chain.size() < MAX_CAUSES; t = t.getCause()) {
      chain.add(t);
    }
    return chain;
  }
}
