package io.antigen.agent.clients;

import io.antigen.agent.http.Tap;
import io.antigen.agent.http.Traffic;
import io.antigen.agent.jvm.Guest;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import javax.net.ssl.SSLException;
import org.aspectj.lang.ProceedingJoinPoint;

/** What every client's aspect does: leaves other calls alone, and gives a test's to the adapter. */
public class Advice {
  private final Guest<Adapter> adapters;

  protected Advice(String adapter) {
    this.adapters = new Guest<>(Adapter.class, adapter);
  }

  protected final Object onExchange(ProceedingJoinPoint call) throws Throwable {
    Tap tap = Traffic.current();
    return tap == null ? call.proceed() : adapter(call).exchange(call, tap);
  }

  protected final Object onConnect(ProceedingJoinPoint call) throws Throwable {
    Tap tap = Traffic.current();
    return tap == null || !tap.replaying() ? call.proceed() : adapter(call).stayOffline(call);
  }

  /** A request that gets no connection never reaches the method that sends it. */
  protected final Object onAttempt(ProceedingJoinPoint call) throws Throwable {
    try {
      return call.proceed();
    } catch (ConnectException
        | NoRouteToHostException
        | UnknownHostException
        | SSLException
        | InterruptedIOException e) {
      Tap tap = Traffic.current();
      if (tap != null && !tap.replaying()) {
        Exchange.unsent(tap, adapter(call).target(call).build(), e);
      }
      throw e;
    }
  }

  private Adapter adapter(ProceedingJoinPoint call) {
    return adapters.get(call.getSourceLocation().getWithinType());
  }
}
