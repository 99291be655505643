package io.antigen.agent.clients.apache4;

import io.antigen.agent.clients.Advice;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

/** Apache HttpClient 4: the older DefaultHttpClient, which RestAssured uses, and the newer ones. */
@Aspect
public class Apache4Aspect extends Advice {
  private static final Apache4Aspect INSTANCE = new Apache4Aspect();

  public Apache4Aspect() {
    super("io.antigen.agent.clients.apache4.Apache4Adapter");
  }

  public static Apache4Aspect aspectOf() {
    return INSTANCE;
  }

  @Around("execution(* org.apache.http.protocol.HttpRequestExecutor.execute(*, *, *))")
  public Object exchange(ProceedingJoinPoint call) throws Throwable {
    return onExchange(call);
  }

  @Around("get(* connManager) && withincode(* execute(..))")
  public Object connectionManager(ProceedingJoinPoint call) throws Throwable {
    return onConnect(call);
  }

  @Around("execution(* org.apache.http.impl..*.execute(..))")
  public Object attempt(ProceedingJoinPoint call) throws Throwable {
    return onAttempt(call);
  }
}
