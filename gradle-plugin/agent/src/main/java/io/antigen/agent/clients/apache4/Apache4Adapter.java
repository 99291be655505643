package io.antigen.agent.clients.apache4;

import io.antigen.agent.clients.Adapter;
import io.antigen.agent.clients.Exchange;
import io.antigen.agent.http.Tap;
import io.antigen.protocol.Request;
import org.apache.http.HttpRequest;
import org.apache.http.conn.routing.HttpRoute;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.reflect.FieldSignature;

/** Adapts `HttpRequestExecutor.execute(request, connection, context)`. */
public final class Apache4Adapter implements Adapter {
  @Override
  public Object exchange(ProceedingJoinPoint call, Tap tap) throws Throwable {
    HttpRequest request = (HttpRequest) call.getArgs()[0];
    // A tunnel through a proxy is part of connecting.
    return request.getRequestLine().getMethod().equals("CONNECT")
        ? call.proceed()
        : Exchange.run(tap, new Apache4Wire(call));
  }

  @Override
  public Object stayOffline(ProceedingJoinPoint call) {
    return OfflineConnection.create(((FieldSignature) call.getSignature()).getFieldType());
  }

  /** From `execute(host or route, request, ...)`. */
  @Override
  public Request.Builder target(ProceedingJoinPoint call) {
    Object[] arguments = call.getArgs();
    Object host = arguments[0] instanceof HttpRoute route ? route.getTargetHost() : arguments[0];
    return Apache4Wire.target(String.valueOf(host), (HttpRequest) arguments[1]);
  }
}
