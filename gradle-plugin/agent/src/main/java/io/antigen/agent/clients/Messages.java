package io.antigen.agent.clients;

import io.antigen.protocol.Response;
import java.util.Objects;

/** The rules of HTTP that more than one adapter needs. */
public final class Messages {
  private Messages() {}

  /** The absolute URL of a request line's target, which is absolute already if a proxy is used. */
  public static String url(String origin, String target) {
    if (target == null || target.isEmpty() || target.startsWith("?")) {
      return origin + "/" + Objects.toString(target, "");
    }
    return target.startsWith("/") ? origin + target : target;
  }

  public static String origin(String scheme, String host, int port) {
    return scheme + "://" + host + (port < 0 ? "" : ":" + port);
  }

  public static Response.Builder head(Object protocol, int status, String reason) {
    return Response.newBuilder()
        .setProtocol(Objects.toString(protocol, "HTTP/1.1"))
        .setStatus(status)
        .setReason(Objects.toString(reason, ""));
  }

  public static boolean hasBody(String method, int status) {
    return !method.equalsIgnoreCase("HEAD") && status >= 200 && status != 204 && status != 304;
  }

  public static boolean isChunked(Response response) {
    return Headers.first(response.getHeadersList(), "Transfer-Encoding")
        .equalsIgnoreCase("chunked");
  }

  /** The body's length if a header states it, or else -1. */
  public static long declaredLength(Response response) {
    boolean declared = !Headers.first(response.getHeadersList(), "Content-Length").isEmpty();
    return declared && !isChunked(response) ? response.getBody().size() : -1;
  }
}
