package io.antigen.agent.clients.okhttp;

import com.google.common.collect.MapMaker;
import io.antigen.agent.clients.Adapter;
import io.antigen.agent.clients.Exchange;
import io.antigen.agent.http.Tap;
import io.antigen.agent.jvm.Members;
import io.antigen.protocol.Request;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.Map;
import okhttp3.Authenticator;
import okhttp3.Call;
import okhttp3.Interceptor.Chain;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.aspectj.lang.ProceedingJoinPoint;

/** Adapts `CallServerInterceptor.intercept(chain)`. */
public final class OkHttpAdapter implements Adapter {
  // OkHttp retries when a pooled connection proves stale. A replay has no connection and would not.
  private final Map<Call, Exchange<Response>> failed = new MapMaker().weakKeys().makeMap();

  @Override
  public Object exchange(ProceedingJoinPoint call, Tap tap) throws Throwable {
    Chain chain = (Chain) call.getArgs()[0];
    OkHttpWire wire = new OkHttpWire(call, chain.request());
    Exchange<Response> earlier = failed.remove(chain.call());
    Exchange<Response> exchange = earlier == null ? Exchange.begin(tap, wire) : earlier;
    try {
      return earlier == null ? exchange.finish() : earlier.retry(wire);
    } catch (IOException e) {
      if (!tap.replaying()) {
        failed.put(chain.call(), exchange);
      }
      throw e;
    }
  }

  @Override
  public Object stayOffline(ProceedingJoinPoint call) throws Throwable {
    if (call.getArgs()[0] instanceof Response response) {
      // For a 407, `followUpRequest` needs the connection's route, and a replay has no connection.
      return response.code() == HttpURLConnection.HTTP_PROXY_AUTH
          ? getProxyAuthenticator(call).authenticate(null, response)
          : call.proceed();
    }
    Chain chain = (Chain) call.getArgs()[0];
    return chain.proceed(chain.request());
  }

  /** Recent versions of OkHttp pass `followUpRequest` a chain, which may override the client's. */
  private static Authenticator getProxyAuthenticator(ProceedingJoinPoint call) {
    Object[] arguments = call.getArgs();
    return arguments[arguments.length - 1] instanceof Chain chain
        ? Members.call(chain, "getProxyAuthenticator")
        : Members.<OkHttpClient>get(call.getThis(), "client").proxyAuthenticator();
  }

  @Override
  public Request.Builder target(ProceedingJoinPoint call) {
    return new OkHttpWire(call, ((Chain) call.getArgs()[0]).request()).requestHead();
  }
}
