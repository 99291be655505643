package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.isolation.files.OpenFiles.Sink;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.io.OutputStreamWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Reports the JDK's output streams and writers to {@link OpenFiles}. */
final class StreamHooks {
  private static final String FILE_STREAM = "java/io/FileOutputStream";
  private static final String BUFFERED_STREAM = "java/io/BufferedOutputStream";
  private static final String PRINT_STREAM = "java/io/PrintStream";
  private static final String STREAM_WRITER = "java/io/OutputStreamWriter";
  private static final String BUFFERED_WRITER = "java/io/BufferedWriter";
  private static final String PRINT_WRITER = "java/io/PrintWriter";

  private final OpenFiles openFiles;
  private final MethodHooks hooks;

  StreamHooks(OpenFiles openFiles, MethodHooks hooks) {
    this.openFiles = openFiles;
    this.hooks = hooks;
  }

  void install() {
    hooks.after(
        FILE_STREAM,
        (stream, arguments) -> openFiles.registerFile(stream, Members.get(stream, "path"), true),
        "<init>(Ljava/io/File;Z)");
    hooks.at(FILE_STREAM, this::writeToFileStream, "write(");
    hooks.atExit(
        "java/nio/channels/Channels",
        (none, arguments, stream) -> {
          openFiles.registerWrapper(stream, arguments[0], null);
          return stream;
        },
        "newOutputStream(");
    List<String> wrappers =
        List.of(BUFFERED_STREAM, PRINT_STREAM, STREAM_WRITER, BUFFERED_WRITER, PRINT_WRITER);
    for (String wrapper : wrappers) {
      hooks.after(wrapper, this::registerWrapper, "<init>(");
      hooks.at(wrapper, this::skipIfInherited, "flush(", "close(");
    }
    List.of(
            FILE_STREAM,
            "java/io/FilterOutputStream",
            "java/io/RandomAccessFile",
            "java/nio/channels/spi/AbstractInterruptibleChannel")
        .forEach(handle -> hooks.at(handle, this::skipIfInherited, "close("));

    for (String stream : List.of(BUFFERED_STREAM, PRINT_STREAM)) {
      redirect(stream, (sink, arguments) -> getBytes(arguments), "write(I", "write([B");
    }
    for (String writer : List.of(STREAM_WRITER, BUFFERED_WRITER, PRINT_WRITER)) {
      redirectText(writer, StreamHooks::getText, "write(");
    }
    redirectText(PRINT_STREAM, StreamHooks::getText, "write([C", "write(Ljava/lang/String;");
    redirectText(
        PRINT_STREAM, arguments -> getText(arguments) + System.lineSeparator(), "writeln(");
    redirectText(
        STREAM_WRITER,
        arguments -> String.valueOf(arguments[0]),
        "append(Ljava/lang/CharSequence;)");
    // The real run may have closed these, and they would then drop the text without an error.
    for (String printer : List.of(PRINT_STREAM, PRINT_WRITER)) {
      redirectText(printer, none -> System.lineSeparator(), "newLine(");
      redirectText(printer, StreamHooks::formatText, "format(");
    }
    // A replay's data would stay in the compressor's native state.
    String deflater = "java/util/zip/DeflaterOutputStream";
    hooks.after(deflater, this::registerCompressor, "<init>(");
    hooks.before(deflater, (stream, arguments) -> checkCompressor(stream), "write(", "finish(");
  }

  private void registerWrapper(Object wrapper, Object[] arguments) {
    for (Object wrapped : arguments) {
      if (openFiles.findSink(wrapped) != null) {
        openFiles.registerWrapper(wrapper, wrapped, findCharset(wrapper, arguments));
      }
    }
  }

  private void registerCompressor(Object stream, Object[] arguments) {
    Sink sink = openFiles.findSink(arguments[0]);
    if (sink != null) {
      sink.file().setRandomAccess();
      openFiles.registerWrapper(stream, arguments[0], null);
    }
  }

  private void checkCompressor(Object stream) {
    Sink sink = openFiles.findSink(stream);
    if (sink != null) {
      openFiles.prepareWrite(sink.file());
    }
  }

  private Object writeToFileStream(Object stream, Object[] arguments) {
    Sink sink = openFiles.findOrRegisterSink(stream, () -> Members.get(stream, "path"), true);
    boolean isHandled =
        sink == null
            ? Guard.applies() && openFiles.isConsoleOrPipe(Members.get(stream, "path"))
            : openFiles.redirectWrite(sink.file(), () -> getBytes(arguments));
    return isHandled ? null : arguments;
  }

  private Object skipIfInherited(Object stream, Object[] arguments) {
    Sink sink = Guard.applies() ? openFiles.findSink(stream) : null;
    return sink != null && openFiles.isInherited(sink.file()) ? null : arguments;
  }

  private void redirectText(String owner, Function<Object[], String> text, String... signatures) {
    redirect(
        owner, (sink, arguments) -> text.apply(arguments).getBytes(sink.charset()), signatures);
  }

  private void redirect(
      String owner, BiFunction<Sink, Object[], byte[]> data, String... signatures) {
    // A method that returns anything returns its receiver.
    Hook hook =
        (stream, arguments) -> {
          // The JDK's own code rejects null, or calls `write` with a text for it.
          Sink sink =
              arguments.length == 1 && arguments[0] == null ? null : openFiles.findSink(stream);
          return sink != null
                  && openFiles.redirectWrite(sink.file(), () -> data.apply(sink, arguments))
              ? stream
              : arguments;
        };
    hooks.at(owner, hook, signatures);
  }

  private static Charset findCharset(Object wrapper, Object[] arguments) {
    if (wrapper instanceof OutputStreamWriter) {
      return Members.get(Members.get(wrapper, "se"), "cs");
    }
    return (Charset)
        Arrays.stream(arguments).filter(Charset.class::isInstance).findFirst().orElse(null);
  }

  private static byte[] getBytes(Object[] arguments) {
    if (arguments[0] instanceof Integer value) {
      return new byte[] {value.byteValue()};
    }
    byte[] bytes = (byte[]) arguments[0];
    return arguments.length == 1
        ? bytes
        : Arrays.copyOfRange(bytes, (int) arguments[1], (int) arguments[1] + (int) arguments[2]);
  }

  private static String getText(Object[] arguments) {
    if (arguments[0] instanceof Integer value) {
      return String.valueOf((char) value.intValue());
    }
    String text =
        arguments[0] instanceof char[] chars ? new String(chars) : arguments[0].toString();
    return arguments.length == 1
        ? text
        : text.substring((int) arguments[1], (int) arguments[1] + (int) arguments[2]);
  }

  private static String formatText(Object[] arguments) {
    return arguments.length == 2
        ? String.format((String) arguments[0], (Object[]) arguments[1])
        : String.format((Locale) arguments[0], (String) arguments[1], (Object[]) arguments[2]);
  }
}
