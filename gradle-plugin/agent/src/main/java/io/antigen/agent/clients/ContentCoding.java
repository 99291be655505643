package io.antigen.agent.clients;

import com.google.protobuf.ByteString;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** Recordings hold plain bodies, which can be patched. Clients get them as the headers describe. */
public final class ContentCoding {
  private ContentCoding() {}

  static Response decode(Response sent) throws IOException {
    String coding = coding(sent);
    if (coding.isEmpty()) {
      return sent;
    }
    InputStream raw = sent.getBody().newInput();
    // Some servers leave the zlib header out of "deflate".
    boolean bare = (sent.getBody().byteAt(0) & 0x0f) != 8;
    try (InputStream plain =
        coding.equals("deflate")
            ? new InflaterInputStream(raw, new Inflater(bare))
            : new GZIPInputStream(raw)) {
      byte[] bytes = plain.readNBytes(ResponseBody.LIMIT + 1);
      if (bytes.length > ResponseBody.LIMIT) {
        throw new IOException("it holds more than " + ResponseBody.LIMIT_TEXT);
      }
      return sent.toBuilder()
          .setBody(ByteString.copyFrom(bytes))
          .setEncodedBody(sent.getBody())
          .build();
    }
  }

  /** Compresses the body again if it came so, and makes Content-Length true of it. */
  public static Response encode(Response plain) throws IOException {
    // The length in an answer to HEAD is that of a body which was not sent.
    if (plain.getBody().isEmpty()) {
      return plain;
    }
    Response.Builder sent = plain.toBuilder();
    String coding = coding(plain);
    if (!plain.getEncodedBody().isEmpty()) {
      sent.setBody(plain.getEncodedBody());
    } else if (!coding.isEmpty()) {
      ByteString.Output bytes = ByteString.newOutput();
      try (OutputStream out =
          coding.equals("deflate")
              ? new DeflaterOutputStream(bytes)
              : new GZIPOutputStream(bytes)) {
        plain.getBody().writeTo(out);
      }
      sent.setBody(bytes.toByteString());
    }
    for (int i = 0; i < sent.getHeadersCount(); i++) {
      String name = sent.getHeaders(i).getName();
      if (name.equalsIgnoreCase("Content-Length")) {
        sent.setHeaders(i, Headers.of(name, Integer.toString(sent.getBody().size())));
      }
    }
    return sent.build();
  }

  private static String coding(Response response) {
    String coding =
        Headers.first(response.getHeadersList(), "Content-Encoding")
            .trim()
            .toLowerCase(Locale.ROOT);
    // A body in another coding, such as Brotli, is recorded and replayed as it was sent.
    boolean decodable =
        coding.equals("gzip") || coding.equals("x-gzip") || coding.equals("deflate");
    return decodable && !response.getBody().isEmpty() ? coding : "";
  }
}
