package io.antigen.agent.junit;

import java.lang.reflect.Method;

/**
 * What happens inside JUnit Jupiter, in the real run and in replays. The arguments are JUnit's own
 * objects, whose classes only the implementation's class loader can see.
 */
public interface Engine {
  void discovered(Object root);

  void executionStarted(Object request);

  void executionFinished(Object request);

  void nodeStarted(Object task);

  void nodeFinished(Object task);

  void beforeAllCallbacks(Object context);

  void invoking(Method method, Object target, Object[] arguments);

  void setUpFinished();

  void tearDownStarted(Object descriptor);

  /** Returns the store to give to the extension that has asked. */
  Object storeAskedFor(Object context, Object namespace, Object store);
}
