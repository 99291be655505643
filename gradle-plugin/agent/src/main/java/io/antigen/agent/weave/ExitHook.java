package io.antigen.agent.weave;

/** Agent code that runs when a library's or the JDK's method returns, but not when it throws. */
@FunctionalInterface
public interface ExitHook {
  /** Returns what the method is to return. */
  Object exit(Object self, Object[] arguments, Object result) throws Throwable;
}
