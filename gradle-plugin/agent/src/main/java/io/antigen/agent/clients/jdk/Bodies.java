package io.antigen.agent.clients.jdk;

import io.antigen.agent.clients.Background;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.SubmissionPublisher;

/** Joins the client's reactive bodies to bytes and streams. */
final class Bodies {
  private static final int CHUNK = 16 << 10;

  private Bodies() {}

  static CompletableFuture<byte[]> collect(BodyPublisher publisher) {
    BodySubscriber<byte[]> bytes = BodySubscribers.ofByteArray();
    publisher.subscribe(
        new Flow.Subscriber<ByteBuffer>() {
          @Override
          public void onSubscribe(Flow.Subscription subscription) {
            bytes.onSubscribe(subscription);
          }

          @Override
          public void onNext(ByteBuffer item) {
            bytes.onNext(List.of(item));
          }

          @Override
          public void onError(Throwable error) {
            bytes.onError(error);
          }

          @Override
          public void onComplete() {
            bytes.onComplete();
          }
        });
    return bytes.getBody().toCompletableFuture();
  }

  /** Has the user's handler read the body. */
  static <T> CompletableFuture<T> deliver(Answer<InputStream> answer, BodyHandler<T> handler) {
    try {
      BodySubscriber<T> subscriber = handler.apply(answer);
      SubmissionPublisher<List<ByteBuffer>> publisher =
          new SubmissionPublisher<>(Bodies::runHere, 16);
      publisher.subscribe(subscriber);
      if (answer.body() instanceof ByteArrayInputStream whole) {
        pump(whole, Math.max(whole.available(), 1), publisher);
      } else {
        Background.run(() -> pump(answer.body(), CHUNK, publisher));
      }
      return subscriber.getBody().toCompletableFuture();
    } catch (RuntimeException | Error e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static void runHere(Runnable task) {
    task.run();
    // A task that is not done passes for work of the test's, which a replayed sleep would wait for.
    if (task instanceof ForkJoinTask<?> forked) {
      forked.quietlyComplete();
    }
  }

  private static void pump(InputStream body, int size, SubmissionPublisher<List<ByteBuffer>> to) {
    try (body) {
      for (int count = 0; count >= 0 && to.hasSubscribers(); ) {
        byte[] chunk = new byte[size];
        count = body.read(chunk);
        if (count > 0) {
          to.submit(List.of(ByteBuffer.wrap(chunk, 0, count)));
        }
      }
      to.close();
    } catch (IOException e) {
      to.closeExceptionally(e);
    }
  }
}
