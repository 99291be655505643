package io.antigen.agent.clients.urlconnection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.antigen.agent.clients.RequestBody;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;

/** Keeps a copy of a request that the test writes straight to the connection. */
final class StreamedRequest extends PrintStream {
  private static final String LINE_END = "\r\n";

  private final RequestBody copy = new RequestBody();
  private final PrintStream connection;
  private long length;

  /**
   * @param held whether nothing may reach the connection before {@link #release}
   */
  StreamedRequest(PrintStream connection, boolean held) {
    super(held ? new ByteArrayOutputStream() : connection, false, ISO_8859_1);
    this.connection = connection;
  }

  void release() throws IOException {
    if (out instanceof ByteArrayOutputStream held) {
      out = connection;
      held.writeTo(connection);
      connection.flush();
    }
  }

  @Override
  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int count) {
    length += count;
    if (copy.admits(length)) {
      copy.write(bytes, offset, count);
    }
    super.write(bytes, offset, count);
  }

  void writeBody(RequestBody sink, boolean chunked) {
    if (!sink.admits(length)) {
      return;
    }
    byte[] bytes = copy.toByteArray();
    String text = copy.toString(ISO_8859_1);
    int body = text.indexOf(LINE_END + LINE_END) + 2 * LINE_END.length();
    if (!chunked) {
      sink.write(bytes, body, bytes.length - body);
      return;
    }
    for (int at = body, end; (end = text.indexOf(LINE_END, at)) > at; ) {
      int size = Integer.parseInt(text, at, end, 16);
      int start = end + LINE_END.length();
      sink.write(bytes, start, Math.min(size, bytes.length - start));
      at = start + size + LINE_END.length();
    }
  }
}
