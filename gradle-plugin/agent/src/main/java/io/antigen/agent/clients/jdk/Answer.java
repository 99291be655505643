package io.antigen.agent.clients.jdk;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import javax.net.ssl.SSLSession;

/** A response whose body can be exchanged for another. */
record Answer<T>(
    HttpRequest request,
    int statusCode,
    HttpHeaders headers,
    HttpClient.Version version,
    Optional<SSLSession> sslSession,
    HttpResponse<?> previous,
    T body)
    implements HttpResponse<T>, HttpResponse.ResponseInfo {

  static <T> Answer<T> of(HttpResponse<T> real) {
    return new Answer<>(
        real.request(),
        real.statusCode(),
        real.headers(),
        real.version(),
        real.sslSession(),
        real.previousResponse().orElse(null),
        real.body());
  }

  <U> Answer<U> with(U other) {
    return new Answer<>(request, statusCode, headers, version, sslSession, previous, other);
  }

  @Override
  public URI uri() {
    return request.uri();
  }

  // Earlier responses have no body, of any type.
  @Override
  @SuppressWarnings("unchecked")
  public Optional<HttpResponse<T>> previousResponse() {
    return Optional.ofNullable((HttpResponse<T>) previous);
  }

  @Override
  public String toString() {
    return "(" + request.method() + " " + uri() + ") " + statusCode;
  }
}
