package io.antigen.agent.clients;

import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;

/**
 * One request as it leaves a client, after redirects, cookies and authentication have had their
 * say. An adapter only translates; {@link Exchange} does the rest.
 *
 * @param <R> the client's type of response
 */
public interface Wire<R> {
  /** The method, the absolute URL and the headers. */
  Request.Builder requestHead();

  /** Writes the request's body, if it has one, in such a way that {@link #send} still can. */
  void writeRequestBody(RequestBody sink) throws IOException;

  /** Sends the request for real. */
  R send() throws Throwable;

  /** The status line and the headers. */
  Response.Builder responseHead(R response);

  /** The body as it was sent, still compressed; null if there is none. */
  InputStream responseBody(R response) throws IOException;

  /** The same response, read from a stand-in for what {@link #responseBody} gave. */
  R withBody(R response, InputStream body);

  /**
   * The response that the client would have made of this one, whose body is as it would be sent.
   */
  R rebuild(Response response) throws Throwable;
}
