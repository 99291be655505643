package io.antigen.agent.clients.apache5;

import io.antigen.agent.clients.Advice;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

/** The classic, blocking clients of Apache HttpClient 5. */
@Aspect
public class Apache5Aspect extends Advice {
  private static final Apache5Aspect INSTANCE = new Apache5Aspect();

  public Apache5Aspect() {
    super("io.antigen.agent.clients.apache5.Apache5Adapter");
  }

  public static Apache5Aspect aspectOf() {
    return INSTANCE;
  }

  // What ConnectExec sends is a tunnel through a proxy, which is part of connecting.
  @Around("call(* org.apache.hc..ExecRuntime.execute(..)) && !within(org.apache.hc..ConnectExec)")
  public Object exchange(ProceedingJoinPoint call) throws Throwable {
    return onExchange(call);
  }

  @Around("call(boolean org.apache.hc..ExecRuntime.isEndpoint*())")
  public Object hasConnection(ProceedingJoinPoint call) throws Throwable {
    return onConnect(call);
  }

  @Around("execution(* org.apache.hc..ConnectExec.execute(..))")
  public Object attempt(ProceedingJoinPoint call) throws Throwable {
    return onAttempt(call);
  }
}
