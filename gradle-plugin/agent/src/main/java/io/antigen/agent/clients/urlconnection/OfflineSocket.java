package io.antigen.agent.clients.urlconnection;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import io.antigen.agent.clients.Messages;
import io.antigen.protocol.Header;
import io.antigen.protocol.Response;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;

/** Swallows a request, and gives a recorded response as a server would have sent it. */
final class OfflineSocket extends Socket {
  private InputStream input = InputStream.nullInputStream();

  void answer(Response response) {
    StringBuilder head = new StringBuilder(response.getProtocol());
    head.append(' ').append(response.getStatus()).append(' ').append(response.getReason());
    for (Header header : response.getHeadersList()) {
      head.append("\r\n").append(header.getName()).append(": ").append(header.getValue());
    }
    ByteString body = response.getBody();
    if (Messages.isChunked(response)) {
      ByteString chunk =
          text(Integer.toHexString(body.size()) + "\r\n").concat(body).concat(text("\r\n"));
      body = body.isEmpty() ? chunk : chunk.concat(text("0\r\n\r\n"));
    }
    input = text(head.append("\r\n\r\n").toString()).concat(body).newInput();
  }

  private static ByteString text(String text) {
    return ByteString.copyFrom(text, ISO_8859_1);
  }

  @Override
  public InputStream getInputStream() {
    return input;
  }

  @Override
  public OutputStream getOutputStream() {
    return OutputStream.nullOutputStream();
  }

  // Setting an option would open a real socket.
  @Override
  public void setTcpNoDelay(boolean on) {}

  @Override
  public void setSoTimeout(int timeout) {}

  @Override
  public int getSoTimeout() {
    return 0;
  }
}
