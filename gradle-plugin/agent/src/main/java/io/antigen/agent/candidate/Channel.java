package io.antigen.agent.candidate;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Base64;
import java.util.Optional;

/** Requests on standard input, and reports on standard output. */
final class Channel {
  private static final String MARK = "antigen-report ";

  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, US_ASCII));
  private final PrintStream out = System.out;

  /** Empty when the daemon has no more to ask. */
  <T> Optional<T> receive(Parser<T> parser) throws IOException {
    String line = in.readLine();
    return line == null
        ? Optional.empty()
        : Optional.of(parser.parseFrom(Base64.getDecoder().decode(line)));
  }

  void send(MessageLite report) {
    // The JVM's own logging shares the stream, so the report starts a line and is marked.
    out.print("\n" + MARK + Base64.getEncoder().encodeToString(report.toByteArray()) + "\n");
    out.flush();
  }
}
