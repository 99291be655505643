package io.antigen.agent.clients.jdk;

import io.antigen.agent.clients.Background;
import io.antigen.agent.clients.Exchange;
import io.antigen.agent.http.Tap;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** One call of `send` or `sendAsync`: an exchange for the request, and one for each redirect. */
final class JdkCall<T> {
  private final Tap tap;
  private final BodyHandler<T> handler;
  private final JdkWire wire;
  private Exchange<Answer<InputStream>> first;

  private JdkCall(Tap tap, JdkWire wire, BodyHandler<T> handler) {
    this.tap = tap;
    this.wire = wire;
    this.handler = handler;
  }

  static Object intercept(Tap tap, Object client, Object[] arguments, boolean async)
      throws Throwable {
    if (!(arguments[0] instanceof HttpRequest request)
        || !(arguments[1] instanceof BodyHandler<?> handler)
        || arguments.length > 2 && arguments[2] != null
        || request.headers().firstValue("Sec-WebSocket-Key").isPresent()) {
      // Server push and WebSockets go their own way, and the guard stops them in a replay.
      return arguments;
    }
    JdkCall<?> call = new JdkCall<>(tap, new JdkWire((HttpClient) client, request, async), handler);
    return async ? call.sendAsync() : call.send();
  }

  private HttpResponse<T> send() throws Throwable {
    try {
      return exchange().get();
    } catch (ExecutionException e) {
      Throwable cause = e.getCause();
      throw cause instanceof IllegalArgumentException
          ? cause
          : new IOException(cause.getMessage(), cause);
    }
  }

  private CompletableFuture<HttpResponse<T>> sendAsync() {
    CompletableFuture<HttpResponse<T>> result = new CompletableFuture<>();
    FutureTask<Void> task = new FutureTask<>(() -> complete(result), null);
    // Beginning on this thread records requests in the order in which the test made them.
    boolean ready = wire.awaitRequestBody();
    try {
      first = ready ? Exchange.begin(tap, wire) : null;
    } catch (IOException e) {
      return CompletableFuture.failedFuture(new CompletionException(e));
    }
    if (ready && tap.replaying()) {
      task.run();
    } else {
      Background.run(task);
      result.whenComplete((response, error) -> task.cancel(result.isCancelled()));
    }
    return result;
  }

  private void complete(CompletableFuture<HttpResponse<T>> result) {
    try {
      exchange()
          .whenComplete(
              (response, error) -> {
                if (error == null) {
                  result.complete(response);
                } else {
                  result.completeExceptionally(error);
                }
              });
    } catch (Throwable thrown) {
      result.completeExceptionally(new CompletionException(thrown));
    }
  }

  private CompletableFuture<HttpResponse<T>> exchange() throws Throwable {
    Answer<InputStream> answer = first == null ? Exchange.run(tap, wire) : first.finish();
    while (wire.follow(answer)) {
      answer = Exchange.run(tap, wire);
    }
    return Bodies.deliver(answer, handler).thenApply(answer::with);
  }
}
