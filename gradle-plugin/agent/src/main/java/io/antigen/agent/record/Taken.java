package io.antigen.agent.record;

import io.antigen.agent.http.ClientCalls;
import io.antigen.protocol.Bodies;
import io.antigen.protocol.Exchange;
import io.antigen.protocol.Phase;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.function.Supplier;

/** One exchange of the real run. */
public final class Taken {
  private static final int SMALL_BYTES = 4_096;

  /** The daemon's choice, set before the first test. */
  public static volatile List<String> mockAdminPaths = List.of();

  public final String method;
  public final String target;

  /** What the client threw, if it did. */
  public volatile IOException error;

  public volatile long nanos;

  private final long started = System.nanoTime();
  private volatile Exchange exchange;
  // Set when `exchange` has lost its bodies.
  private Supplier<Bodies> recall;
  private SoftReference<Exchange> whole;

  Taken(Request request, Phase phase, String location) {
    method = request.getMethod();
    target = target(request);
    exchange =
        Exchange.newBuilder()
            .setRequest(request)
            .setPhase(phase)
            .setLocation(location)
            .setClientCall(ClientCalls.getCurrentId())
            .build();
  }

  /** The path and query: a server may have another port the second time that it starts. */
  public static String target(Request request) {
    String url = request.getUrl();
    int at = url.indexOf("://") + "://".length();
    while (at < url.length() && url.charAt(at) != '/' && url.charAt(at) != '?') {
      at++;
    }
    return url.substring(at);
  }

  /** Whether the request only sets up a mock server. */
  public static boolean isAside(Request request) {
    return mockAdminPaths.stream().anyMatch(target(request)::startsWith);
  }

  /** It has no response if the client threw, or if none came while the test ran. */
  public synchronized Exchange exchange() {
    Exchange full = recall == null ? exchange : whole.get();
    if (full == null) {
      full = withBodies(recall.get());
      whole = new SoftReference<>(full);
    }
    return full;
  }

  synchronized void end(Response response, IOException thrown) {
    nanos = System.nanoTime() - started;
    error = thrown;
    if (response != null) {
      exchange = exchange().toBuilder().setResponse(response).build();
      recall = null;
    }
  }

  boolean isUnderWay() {
    return !exchange.hasResponse() && error == null;
  }

  /** The daemon has this exchange as `sent`, so its bodies need not crowd the tests' heap. */
  synchronized void release(Exchange sent, Supplier<Bodies> fromDaemon) {
    int bytes = sent.getRequest().getBody().size() + sent.getResponse().getBody().size();
    if (sent == exchange && sent.hasResponse() && bytes > SMALL_BYTES) {
      whole = new SoftReference<>(sent);
      recall = fromDaemon;
      exchange = withBodies(Bodies.getDefaultInstance());
    }
  }

  private Exchange withBodies(Bodies bodies) {
    return exchange.toBuilder()
        .setRequest(exchange.getRequest().toBuilder().setBody(bodies.getRequest()))
        .setResponse(
            exchange.getResponse().toBuilder()
                .setBody(bodies.getResponse())
                .setEncodedBody(bodies.getEncodedResponse()))
        .build();
  }
}
