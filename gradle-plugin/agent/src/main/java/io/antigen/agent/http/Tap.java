package io.antigen.agent.http;

import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;

/** Where a client adapter hands over one test's exchanges. */
public interface Tap {
  /**
   * Starts an exchange. Call it on the thread that made the request; the result may be finished on
   * any thread.
   *
   * @throws Error that the adapter must let through, if the request may not be sent or replayed
   */
  Call begin(Request request);

  /** Whether {@link #begin} will give a {@link Replayed}, so that a client must not connect. */
  boolean replaying();

  /** Whether {@link #begin} may refuse a real request, so that no byte of it may leave before. */
  default boolean mayRefuse() {
    return false;
  }

  /** An adapter failed in a replay. However the test ends, that replay is an error. */
  void broke(Throwable cause);

  /** One exchange under way. */
  sealed interface Call permits Live, Replayed {}

  /** The real run: send the request, then report how it went. */
  non-sealed interface Live extends Call {
    void answered(Response response);

    void failed(IOException error);

    /** The exchange cannot be recorded, so its test cannot be replayed. */
    void unrecordable(String reason);
  }

  /** A replay: send nothing, and hand the client this instead. */
  non-sealed interface Replayed extends Call {
    /** Returns the patched response, or throws what the real call threw. */
    Response answer() throws IOException;
  }
}
