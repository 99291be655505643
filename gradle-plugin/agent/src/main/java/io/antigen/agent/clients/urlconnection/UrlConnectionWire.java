package io.antigen.agent.clients.urlconnection;

import io.antigen.agent.clients.Headers;
import io.antigen.agent.clients.Messages;
import io.antigen.agent.clients.RequestBody;
import io.antigen.agent.clients.Wire;
import io.antigen.agent.jvm.Members;
import io.antigen.protocol.Header;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.ArrayList;
import java.util.List;

/**
 * The client keeps a response in its own fields, so the type here is just what its parser returns.
 */
final class UrlConnectionWire implements Wire<Object> {
  private final Object client;
  private final ByteArrayOutputStream buffered;
  private final String[] requestLine;
  private final List<Header> headers;
  private StreamedRequest streamed;
  private Object[] parserArguments;

  UrlConnectionWire(Object client, Object head, Object body) {
    List<Header> lines = lines(head);
    String line = lines.get(0).getName();
    this.client = client;
    this.buffered = (ByteArrayOutputStream) body;
    this.requestLine = line.substring(0, line.lastIndexOf(' ')).split(" ", 2);
    this.headers = lines.subList(1, lines.size());
  }

  boolean isTunnel() {
    return requestLine[0].equals("CONNECT");
  }

  /** Whether the body is yet to be written. If so, it will be copied on its way. */
  boolean watchStream(boolean held) {
    if (Members.<Boolean>get(client, "streaming") && !expectsContinue()) {
      streamed = new StreamedRequest(Members.get(client, "serverOutput"), held);
      Members.set(client, "serverOutput", streamed);
    }
    return streamed != null;
  }

  void release() throws IOException {
    streamed.release();
  }

  void parseWith(Object[] arguments) {
    parserArguments = arguments;
  }

  static Request.Builder target(String method, URL url, String file) {
    String origin = Messages.origin(url.getProtocol(), url.getHost(), url.getPort());
    return Request.newBuilder().setMethod(method).setUrl(Messages.url(origin, file));
  }

  @Override
  public Request.Builder requestHead() {
    return target(requestLine[0], Members.get(client, "url"), requestLine[1])
        .addAllHeaders(headers);
  }

  @Override
  public void writeRequestBody(RequestBody sink) throws IOException {
    if (expectsContinue()) {
      sink.refuse("it sends Expect: 100-continue through HttpURLConnection");
    } else if (streamed != null) {
      streamed.writeBody(sink, !Headers.first(headers, "Transfer-Encoding").isEmpty());
    } else if (buffered != null && sink.admits(buffered.size())) {
      buffered.writeTo(sink);
    }
  }

  @Override
  public Object send() {
    Object parsed = Members.call(client, "parseHTTP", parserArguments);
    // Reading the body ahead would put the connection back in the pool while it is still in use.
    Members.set(client, "keepingAlive", false);
    return parsed;
  }

  @Override
  public Response.Builder responseHead(Object parsed) {
    List<Header> lines = lines(parserArguments[0]);
    String[] status = lines.get(0).getValue().split(" +", 3);
    return Messages.head(status[0], Integer.parseInt(status[1]), status.length > 2 ? status[2] : "")
        .addAllHeaders(lines.subList(1, lines.size()));
  }

  @Override
  public InputStream responseBody(Object parsed) {
    Response.Builder head = responseHead(parsed);
    boolean empty = Headers.first(head.getHeadersList(), "Content-Length").equals("0");
    return empty || !Messages.hasBody(requestLine[0], head.getStatus())
        ? null
        : Members.get(client, "serverInput");
  }

  @Override
  public Object withBody(Object parsed, InputStream body) {
    Members.set(client, "serverInput", body);
    return parsed;
  }

  @Override
  public Object rebuild(Response response) {
    Members.<OfflineSocket>get(client, "serverSocket").answer(response);
    return send();
  }

  private boolean expectsContinue() {
    return !Headers.first(headers, "Expect").isEmpty();
  }

  /** The entries of a `MessageHeader`, whose first is the request line or the status line. */
  private static List<Header> lines(Object head) {
    String[] keys = Members.get(head, "keys");
    String[] values = Members.get(head, "values");
    int count = Members.get(head, "nkeys");
    List<Header> lines = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      if (i == 0 || keys[i] != null) {
        lines.add(Headers.of(keys[i] == null ? "" : keys[i], values[i]));
      }
    }
    return lines;
  }
}
