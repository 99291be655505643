package io.antigen.agent.clients.okhttp;

import static java.lang.invoke.MethodType.methodType;

import io.antigen.agent.jvm.Throwables;
import java.io.Closeable;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.ResponseBody;

/**
 * Joins OkHttp's bodies to streams. It cannot name Okio's types: the build would point those names
 * at the agent's own, relocated Okio.
 */
final class Streams {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodHandle SINK;
  private static final MethodHandle WRITE;
  private static final MethodHandle BODY;

  static {
    try {
      Class<?> sink = okio("BufferedSink");
      Class<?> source = okio("BufferedSource");
      SINK = buffered("sink", OutputStream.class, okio("Sink"), sink);
      WRITE = LOOKUP.findVirtual(RequestBody.class, "writeTo", methodType(void.class, sink));
      BODY =
          MethodHandles.filterArguments(
              LOOKUP.findStatic(
                  ResponseBody.class,
                  "create",
                  methodType(ResponseBody.class, MediaType.class, long.class, source)),
              2,
              buffered("source", InputStream.class, okio("Source"), source));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Streams() {}

  static void write(RequestBody body, OutputStream out) {
    try (Closeable sink = (Closeable) SINK.invoke(out)) {
      WRITE.invoke(body, sink);
    } catch (Throwable thrown) {
      throw Throwables.unchecked(thrown);
    }
  }

  static ResponseBody body(MediaType type, long length, InputStream in) {
    try {
      return (ResponseBody) BODY.invoke(type, length, in);
    } catch (Throwable thrown) {
      throw Throwables.unchecked(thrown);
    }
  }

  /** `Okio.buffer(Okio.name(stream))`. */
  private static MethodHandle buffered(
      String name, Class<?> stream, Class<?> plain, Class<?> result)
      throws ReflectiveOperationException {
    return MethodHandles.filterReturnValue(
        LOOKUP.findStatic(okio("Okio"), name, methodType(plain, stream)),
        LOOKUP.findStatic(okio("Okio"), "buffer", methodType(result, plain)));
  }

  private static Class<?> okio(String name) throws ClassNotFoundException {
    return Class.forName(String.join(".", "okio", name));
  }
}
