package io.antigen.agent.clients;

import com.google.common.collect.MapMaker;
import io.antigen.agent.http.Tap;
import io.antigen.agent.link.Notices;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Set;

/**
 * Records or replays one request of any client. A failure of the agent's own never reaches a real
 * test, and makes a replay an error.
 */
public final class Exchange<R> {
  private static final int SWITCHING_PROTOCOLS = 101;
  private static final Set<IOException> RECORDED =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private final Tap tap;
  private final Wire<R> wire;
  // Null when the request could not be made out.
  private Tap.Call call;

  private Exchange(Tap tap, Wire<R> wire) {
    this.tap = tap;
    this.wire = wire;
  }

  public static <R> R run(Tap tap, Wire<R> wire) throws Throwable {
    return begin(tap, wire).finish();
  }

  /** The first half, for a client that sends a request in one method and reads in another. */
  public static <R> Exchange<R> begin(Tap tap, Wire<R> wire) throws IOException {
    Exchange<R> exchange = new Exchange<>(tap, wire);
    exchange.begin();
    return exchange;
  }

  /** Records a failure to connect, unless it is that of an exchange which is recorded already. */
  public static void unsent(Tap tap, Request request, IOException error) {
    if (RECORDED.add(error) && tap.begin(request) instanceof Tap.Live live) {
      live.failed(error);
    }
  }

  private void begin() throws IOException {
    Request.Builder request;
    try {
      request = wire.requestHead();
    } catch (RuntimeException | LinkageError e) {
      failInReplay(e);
      blockIfGuarded("the agent could not read it: " + e);
      Notices.add("The agent could not read a request, so it was not recorded: " + e);
      return;
    }
    RequestBody body = new RequestBody();
    wire.writeRequestBody(body);
    if (body.problem() != null) {
      blockIfGuarded(body.problem());
    }
    call = tap.begin(request.setBody(body.bytes()).build());
    if (body.problem() != null && call instanceof Tap.Live live) {
      live.unrecordable(body.problem());
      call = null;
    }
  }

  /** The daemon cannot authorize a request that it sees only in part. */
  private void blockIfGuarded(String reason) {
    if (tap.mayRefuse()) {
      throw new AssertionError("Antigen blocked this request: " + reason);
    }
  }

  /** Finishes a failed exchange again, for a client that has silently taken a new connection. */
  public R retry(Wire<R> again) throws Throwable {
    Exchange<R> exchange = new Exchange<>(tap, again);
    exchange.call = call;
    return exchange.finish();
  }

  public R finish() throws Throwable {
    if (call instanceof Tap.Replayed replayed) {
      Response response = replayed.answer();
      try {
        return wire.rebuild(ContentCoding.encode(response));
      } catch (RuntimeException | LinkageError e) {
        failInReplay(e);
        throw e;
      }
    }
    return call instanceof Tap.Live live ? record(live) : wire.send();
  }

  private R record(Tap.Live live) throws Throwable {
    R response;
    try {
      response = wire.send();
    } catch (IOException e) {
      RECORDED.add(e);
      live.failed(e);
      throw e;
    } catch (Throwable e) {
      live.unrecordable("its HTTP client threw " + e);
      throw e;
    }
    try {
      Response.Builder head = wire.responseHead(response);
      if (head.getStatus() == SWITCHING_PROTOCOLS) {
        live.unrecordable("it opens a WebSocket, or switches to another protocol");
        return response;
      }
      InputStream body = wire.responseBody(response);
      if (body == null) {
        live.answered(head.build());
        return response;
      }
      return wire.withBody(response, ResponseBody.record(live, head, body));
    } catch (RuntimeException | LinkageError e) {
      live.unrecordable("the agent could not read a response: " + e);
      return response;
    }
  }

  private void failInReplay(Throwable cause) {
    if (tap.replaying()) {
      tap.broke(cause);
      throw new IllegalStateException("Antigen could not replay this request", cause);
    }
  }
}
