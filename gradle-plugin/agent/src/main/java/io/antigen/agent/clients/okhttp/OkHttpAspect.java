package io.antigen.agent.clients.okhttp;

import io.antigen.agent.clients.Advice;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

/** OkHttp, below all of the user's interceptors. */
@Aspect
public class OkHttpAspect extends Advice {
  private static final OkHttpAspect INSTANCE = new OkHttpAspect();

  public OkHttpAspect() {
    super("io.antigen.agent.clients.okhttp.OkHttpAdapter");
  }

  public static OkHttpAspect aspectOf() {
    return INSTANCE;
  }

  @Around("execution(* okhttp3.internal.http.CallServerInterceptor.intercept(*))")
  public Object exchange(ProceedingJoinPoint call) throws Throwable {
    return onExchange(call);
  }

  @Around("execution(* okhttp3.internal.connection.ConnectInterceptor.intercept(*))")
  public Object connect(ProceedingJoinPoint call) throws Throwable {
    return onConnect(call);
  }

  @Around("execution(* okhttp3.internal.http.RetryAndFollowUpInterceptor.followUpRequest(..))")
  public Object followUp(ProceedingJoinPoint call) throws Throwable {
    return onConnect(call);
  }

  @Around("execution(* okhttp3.internal.http.RetryAndFollowUpInterceptor.intercept(*))")
  public Object attempt(ProceedingJoinPoint call) throws Throwable {
    return onAttempt(call);
  }
}
