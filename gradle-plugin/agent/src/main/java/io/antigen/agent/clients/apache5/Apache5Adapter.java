package io.antigen.agent.clients.apache5;

import io.antigen.agent.clients.Adapter;
import io.antigen.agent.clients.Exchange;
import io.antigen.agent.http.Tap;
import io.antigen.protocol.Request;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.aspectj.lang.ProceedingJoinPoint;

/** Adapts `ExecRuntime.execute(id, request, ...)`. */
public final class Apache5Adapter implements Adapter {
  @Override
  public Object exchange(ProceedingJoinPoint call, Tap tap) throws Throwable {
    return Exchange.run(tap, new Apache5Wire(call));
  }

  /** A client that believes it is connected asks its pool for nothing. */
  @Override
  public Object stayOffline(ProceedingJoinPoint call) {
    return true;
  }

  @Override
  public Request.Builder target(ProceedingJoinPoint call) {
    return Apache5Wire.target((ClassicHttpRequest) call.getArgs()[0]);
  }
}
