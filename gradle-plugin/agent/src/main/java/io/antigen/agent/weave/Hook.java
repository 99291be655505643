package io.antigen.agent.weave;

/** Agent code that runs at the start of a library's or the JDK's method. */
@FunctionalInterface
public interface Hook {
  /**
   * Whatever this throws, the method throws.
   *
   * @param self null in a static method or a constructor
   * @return `arguments` itself to let the method run, or else what the method is to return at once
   */
  Object enter(Object self, Object[] arguments) throws Throwable;
}
