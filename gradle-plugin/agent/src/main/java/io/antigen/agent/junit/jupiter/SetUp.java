package io.antigen.agent.junit.jupiter;

import java.lang.reflect.Method;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;

/** Follows the set-up of a class from part to part, on the thread that runs it. */
interface SetUp {
  ThreadLocal<SetUp> RUNNING = new ThreadLocal<>();

  void callbacks(JupiterEngineExecutionContext context);

  void method(Method method, Object target, Object[] arguments);

  void finished();
}
