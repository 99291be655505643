package io.antigen.agent.clients.jdk;

import java.net.URI;
import java.net.http.HttpClient.Redirect;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Set;

/** The JDK's rules for following a redirect. */
final class Redirects {
  static final int MAX_EXCHANGES = Integer.getInteger("jdk.httpclient.redirects.retrylimit", 5);

  private static final Set<Integer> FOLLOWED = Set.of(301, 302, 303, 307, 308);

  private Redirects() {}

  static boolean isRedirect(HttpResponse<?> response) {
    return FOLLOWED.contains(response.statusCode());
  }

  /** The request that follows this response, or null. */
  static HttpRequest next(Redirect policy, HttpRequest request, HttpResponse<?> response) {
    String location = response.headers().firstValue("Location").orElse(null);
    if (policy == Redirect.NEVER || !isRedirect(response) || location == null) {
      return null;
    }
    URI target = request.uri().resolve(location);
    if (policy == Redirect.NORMAL && isSecure(request.uri()) && !isSecure(target)) {
      return null;
    }
    HttpRequest.Builder next = HttpRequest.newBuilder(request, (name, value) -> true).uri(target);
    int status = response.statusCode();
    if (status == 303 || status < 303 && request.method().equals("POST")) {
      next.method("GET", BodyPublishers.noBody());
    }
    return next.build();
  }

  private static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }
}
