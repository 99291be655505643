package io.antigen.agent.jvm;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;

/** A set of classes, given by how their names start. */
public final class Names extends ClassValue<Boolean> {
  private static final String RELOCATED = "io.antigen.shaded.";

  private final String[] prefixes;

  public Names(String... prefixes) {
    // No stream: this runs in every JVM that the agent is attached to.
    Set<String> all = new LinkedHashSet<>();
    for (String prefix : prefixes) {
      all.add(prefix);
      all.add(undoRelocation(prefix));
    }
    this.prefixes = all.toArray(new String[0]);
  }

  /**
   * The build relocates string constants too, if they start like a library that the agent bundles.
   */
  public static String undoRelocation(String name) {
    boolean relocated =
        name.length() > RELOCATED.length() && name.replace('/', '.').startsWith(RELOCATED);
    return relocated ? name.substring(RELOCATED.length()) : name;
  }

  public Names and(String... more) {
    String[] all = Arrays.copyOf(prefixes, prefixes.length + more.length);
    System.arraycopy(more, 0, all, prefixes.length, more.length);
    return new Names(all);
  }

  public boolean has(Class<?> type) {
    return get(type);
  }

  public boolean has(String name) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected Boolean computeValue(Class<?> type) {
    return has(type.getName());
  }
}
