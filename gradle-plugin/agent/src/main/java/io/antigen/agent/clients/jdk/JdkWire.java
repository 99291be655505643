package io.antigen.agent.clients.jdk;

import io.antigen.agent.clients.Headers;
import io.antigen.agent.clients.Messages;
import io.antigen.agent.clients.RequestBody;
import io.antigen.agent.clients.Wire;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Throwables;
import io.antigen.protocol.Header;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.CookieHandler;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpClient.Version;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A request and then each of its redirects. The real client follows them all at the first `send`;
 * the later ones report what it met on the way.
 */
final class JdkWire implements Wire<Answer<InputStream>> {
  private final HttpClient client;
  private final boolean async;
  private final Deque<HttpResponse<InputStream>> met = new ArrayDeque<>();
  private HttpRequest request;
  private CompletableFuture<byte[]> body;
  private HttpResponse<?> previous;
  private boolean sent;
  private int exchanges = 1;

  JdkWire(HttpClient client, HttpRequest request, boolean async) {
    this.client = client;
    this.request = request;
    this.async = async;
  }

  /** Moves on to the request that follows this response, if one does. */
  boolean follow(Answer<InputStream> response) {
    if (sent ? met.isEmpty() : exchanges++ >= Redirects.MAX_EXCHANGES) {
      return false;
    }
    HttpRequest next = Redirects.next(client.followRedirects(), request, response);
    request = next == null ? request : next;
    previous = response.with(null);
    body = null;
    return sent || next != null;
  }

  /** False if the test may yet have to feed the body itself, after `sendAsync` has returned. */
  boolean awaitRequestBody() {
    try {
      long length = publisher().contentLength();
      if (length != 0 && new RequestBody().admits(length)) {
        body().get(1, TimeUnit.SECONDS);
      }
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  @Override
  public Request.Builder requestHead() {
    URI uri = request.uri();
    String origin = Messages.origin(uri.getScheme(), uri.getHost(), uri.getPort());
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    return Request.newBuilder()
        .setMethod(request.method())
        .setUrl(Messages.url(origin, uri.getRawPath() + query))
        .addAllHeaders(list(request.headers().map()))
        .addAllHeaders(list(cookies()));
  }

  @Override
  public void writeRequestBody(RequestBody sink) throws IOException {
    long length = publisher().contentLength();
    if (length == 0 || !sink.admits(length)) {
      return;
    }
    byte[] bytes;
    try {
      bytes = body().join();
    } catch (CompletionException e) {
      throw new IOException(e.getCause().getMessage(), e.getCause());
    }
    sink.write(bytes);
    BodyPublisher copy = BodyPublishers.ofByteArray(bytes);
    request =
        HttpRequest.newBuilder(request, (name, value) -> true)
            .method(request.method(), length < 0 ? BodyPublishers.fromPublisher(copy) : copy)
            .build();
  }

  @Override
  public Answer<InputStream> send() throws Throwable {
    if (!sent) {
      sent = true;
      HttpResponse<InputStream> last = sendForReal();
      met.add(last);
      for (var it = last.previousResponse(); it.isPresent(); it = it.get().previousResponse()) {
        if (Redirects.isRedirect(it.get())) {
          met.addFirst(it.get());
        }
      }
    }
    return Answer.of(met.removeFirst());
  }

  @Override
  public Response.Builder responseHead(Answer<InputStream> response) {
    return Messages.head(response.version(), response.statusCode(), "")
        .addAllHeaders(list(response.headers().map()));
  }

  @Override
  public InputStream responseBody(Answer<InputStream> response) {
    return response.body();
  }

  @Override
  public Answer<InputStream> withBody(Answer<InputStream> response, InputStream stream) {
    return response.with(stream);
  }

  @Override
  public Answer<InputStream> rebuild(Response recorded) throws IOException {
    Map<String, List<String>> map = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Header header : recorded.getHeadersList()) {
      map.computeIfAbsent(header.getName(), name -> new ArrayList<>()).add(header.getValue());
    }
    if (client.cookieHandler().isPresent()) {
      client.cookieHandler().get().put(request.uri(), map);
    }
    return new Answer<>(
        request,
        recorded.getStatus(),
        HttpHeaders.of(map, (name, value) -> true),
        Version.valueOf(recorded.getProtocol()),
        Optional.empty(),
        previous,
        new ByteArrayInputStream(recorded.getBody().toByteArray()));
  }

  private HttpResponse<InputStream> sendForReal() throws Throwable {
    HttpClient unhooked = Members.get(client, "impl");
    if (!async) {
      return unhooked.send(request, BodyHandlers.ofInputStream());
    }
    // The two methods report the same failure with different exceptions.
    var pending = unhooked.sendAsync(request, BodyHandlers.ofInputStream());
    try {
      return pending.get();
    } catch (ExecutionException e) {
      throw e.getCause();
    } catch (InterruptedException cancelled) {
      pending.cancel(true);
      throw cancelled;
    }
  }

  // By the time that a real redirect is reported, the jar no longer shows what was sent with it.
  private Map<String, List<String>> cookies() {
    CookieHandler jar = client.cookieHandler().orElse(null);
    try {
      return jar == null || previous != null
          ? Map.of()
          : jar.get(request.uri(), request.headers().map());
    } catch (IOException e) {
      throw Throwables.unchecked(e);
    }
  }

  private BodyPublisher publisher() {
    return request.bodyPublisher().orElseGet(BodyPublishers::noBody);
  }

  private CompletableFuture<byte[]> body() {
    if (body == null) {
      body = Bodies.collect(publisher());
    }
    return body;
  }

  private static List<Header> list(Map<String, List<String>> headers) {
    List<Header> list = new ArrayList<>();
    headers.forEach((name, values) -> values.forEach(value -> list.add(Headers.of(name, value))));
    return list;
  }
}
