package io.antigen.agent.clients;

import com.google.protobuf.ByteString;
import io.antigen.agent.http.Tap;
import io.antigen.agent.jvm.Throwables;
import io.antigen.protocol.Response;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * Reads a real body ahead of the test, which may never read it itself. If the body turns out to be
 * endless, huge or broken, the test gets what was read and then the rest, or the same error.
 */
public final class ResponseBody extends InputStream {
  static final int LIMIT = 32 << 20;
  static final String LIMIT_TEXT = "32 MB";
  static final int PATIENCE_SECONDS = 10;

  private static final Pattern ENDLESS =
      Pattern.compile("(?i)\\s*(text/event-stream|multipart/x-mixed-replace|application/grpc).*");

  private final InputStream source;
  private final ByteArrayOutputStream ahead = new ByteArrayOutputStream();
  private final CompletableFuture<Void> reading = new CompletableFuture<>();
  private volatile boolean handedOver;
  private boolean ended;
  private InputStream pending = InputStream.nullInputStream();

  private ResponseBody(InputStream source) {
    this.source = source;
  }

  /** Finishes the call, and returns the stream that the client is to read instead of `source`. */
  public static InputStream record(Tap.Live live, Response.Builder head, InputStream source) {
    if (ENDLESS.matcher(Headers.first(head.getHeadersList(), "Content-Type")).matches()) {
      live.unrecordable("it reads a stream of events, which cannot be recorded");
      return source;
    }
    ResponseBody body = new ResponseBody(source);
    if (Headers.first(head.getHeadersList(), "Content-Length").isEmpty()) {
      Background.run(body::readAhead);
    } else {
      body.readAhead();
    }
    String problem = body.await();
    if (problem != null) {
      body.handedOver = true;
      live.unrecordable(problem);
      return body;
    }
    byte[] bytes = body.ahead.toByteArray();
    try {
      live.answered(ContentCoding.decode(head.setBody(ByteString.copyFrom(bytes)).build()));
    } catch (IOException e) {
      live.unrecordable("a response's body could not be decoded: " + e.getMessage());
    }
    return new ByteArrayInputStream(bytes);
  }

  private void readAhead() {
    try {
      byte[] chunk = new byte[8192];
      while (!ended && !handedOver && ahead.size() <= LIMIT) {
        int count = source.read(chunk);
        ended = count < 0;
        ahead.write(chunk, 0, Math.max(count, 0));
      }
      if (ended) {
        source.close();
      }
      reading.complete(null);
    } catch (IOException | RuntimeException | Error e) {
      reading.completeExceptionally(e);
    }
  }

  private String await() {
    try {
      reading.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      return ended ? null : "it receives a body of more than " + LIMIT_TEXT;
    } catch (TimeoutException e) {
      return "a response's body was still arriving after " + PATIENCE_SECONDS + " seconds";
    } catch (ExecutionException e) {
      return "a response's body broke off: " + e.getCause();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return "it was interrupted while reading a response";
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!refill()) {
      try {
        reading.get();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      } catch (ExecutionException e) {
        if (!refill()) {
          throw Throwables.unchecked(e.getCause());
        }
      }
    }
    if (refill()) {
      return pending.read(into, offset, length);
    }
    return ended ? -1 : source.read(into, offset, length);
  }

  private boolean refill() throws IOException {
    if (pending.available() == 0) {
      synchronized (ahead) {
        pending = new ByteArrayInputStream(ahead.toByteArray());
        ahead.reset();
      }
    }
    return pending.available() > 0;
  }

  @Override
  public void close() throws IOException {
    if (reading.isDone()) {
      source.close();
      return;
    }
    // Clients' streams are not made to be closed by one thread while another reads.
    reading.whenComplete(
        (done, error) -> {
          try {
            source.close();
          } catch (IOException e) {
            // The test has moved on.
          }
        });
  }
}
