package io.antigen.agent.http;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.weave.MethodHooks;
import java.lang.StackWalker.StackFrame;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers the calls into HTTP clients. One call may send several requests, through authenticators,
 * retries, interceptors and filters, and returns one response.
 */
public final class ClientCalls {
  /** By class, the name prefix of the method that encloses all requests of one call. */
  private static final Map<String, String> ENTRY_METHODS =
      Map.of(
          "io.restassured.internal.filter.FilterContextImpl", "next",
          "org.springframework.http.client.InterceptingClientHttpRequest", "executeInternal",
          "org.apache.http.impl.client.AbstractHttpClient", "doExecute",
          "org.apache.http.impl.client.InternalHttpClient", "doExecute",
          "org.apache.http.impl.client.AutoRetryHttpClient", "execute",
          "org.apache.hc.client5.http.impl.classic.InternalHttpClient", "doExecute",
          "okhttp3.internal.connection.RealCall", "getResponseWithInterceptorChain",
          "sun.net.www.protocol.http.HttpURLConnection", "getInputStream0");

  private static final AtomicLong LAST_ID = new AtomicLong();
  private static final ThreadLocal<Long> CURRENT_ID = ThreadLocal.withInitial(() -> 0L);

  private ClientCalls() {}

  public static void install(MethodHooks hooks) {
    ENTRY_METHODS.forEach(
        (owner, method) ->
            hooks.before(owner.replace('.', '/'), (client, arguments) -> enterCall(), method));
  }

  /** The id of the outermost client call on this thread's stack, or 0 if there is none. */
  public static long getCurrentId() {
    return countEntryFrames(1) == 0 ? 0 : CURRENT_ID.get();
  }

  // The stack gives the nesting depth, because an exit hook does not run when a method throws.
  private static void enterCall() {
    Tap tap = Traffic.current();
    if (tap != null && !tap.replaying() && countEntryFrames(2) == 1) {
      CURRENT_ID.set(LAST_ID.incrementAndGet());
    }
  }

  private static long countEntryFrames(int limit) {
    return Frames.WALKER.walk(
        frames -> frames.filter(ClientCalls::isEntryFrame).limit(limit).count());
  }

  private static boolean isEntryFrame(StackFrame frame) {
    String method = ENTRY_METHODS.get(frame.getClassName());
    return method != null && frame.getMethodName().startsWith(method);
  }
}
