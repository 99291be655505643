package io.antigen.agent.link;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What the user should hear from this JVM. The agent never prints; the daemon shows these. */
public final class Notices {
  private static final int LIMIT = 20;
  private static final Set<String> PENDING = new LinkedHashSet<>();

  private Notices() {}

  public static synchronized void add(String notice) {
    if (PENDING.size() < LIMIT) {
      PENDING.add(notice);
    }
  }

  public static synchronized List<String> all() {
    return List.copyOf(PENDING);
  }
}
