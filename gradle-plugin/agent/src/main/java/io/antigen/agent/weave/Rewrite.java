package io.antigen.agent.weave;

import java.util.Collection;
import java.util.List;

/** One change that the agent makes to classes as they load. */
public interface Rewrite {
  /**
   * Returns the changed class, or null to leave it alone. It is called for every class, so it must
   * turn most of them down quickly.
   *
   * @param name the internal name, with slashes
   */
  byte[] apply(ClassLoader loader, String name, byte[] bytes);

  /**
   * Whether a class that was loaded before the tests began must be changed too. Such a class cannot
   * gain or lose members.
   */
  default boolean revisits(Class<?> loaded) {
    return false;
  }

  /** The internal names of the classes that it changes, as far as it knows them beforehand. */
  default Collection<String> owners() {
    return List.of();
  }
}
