package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.isolation.files.OpenFiles.Sink;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.MethodHooks;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reports file channels and RandomAccessFile to {@link OpenFiles}. */
final class ChannelHooks {
  private static final String CHANNEL = "sun/nio/ch/FileChannelImpl";
  private static final String RANDOM_ACCESS_FILE = "java/io/RandomAccessFile";

  private final OpenFiles openFiles;

  ChannelHooks(OpenFiles openFiles) {
    this.openFiles = openFiles;
  }

  void install(MethodHooks hooks) {
    hooks.after(CHANNEL, (channel, arguments) -> registerChannel(channel), "<init>(");
    hooks.at(
        CHANNEL, this::write, "write(Ljava/nio/ByteBuffer;)", "write([Ljava/nio/ByteBuffer;II)");
    hooks.before(
        CHANNEL,
        (channel, arguments) -> prepareRandomWrite(channel),
        "write(Ljava/nio/ByteBuffer;J)",
        "position(J)",
        "truncate(",
        "transferFrom(");
    hooks.before(CHANNEL, (channel, arguments) -> prepareWrite(arguments[2]), "transferTo(");
    hooks.before(
        CHANNEL,
        (channel, arguments) -> {
          if (arguments[0] != MapMode.READ_ONLY) {
            prepareRandomWrite(channel);
          }
        },
        "map(");
    SharedMappings mappings = new SharedMappings(openFiles, hooks);
    hooks.atExit(
        CHANNEL,
        (channel, arguments, mapping) -> {
          Sink sink = findSink(channel);
          if (sink != null && arguments[0] == MapMode.READ_WRITE) {
            mappings.register((Buffer) mapping, sink.file());
          }
          return mapping;
        },
        "map(Ljava/nio/channels/FileChannel$MapMode;JJ)");
    Bridge.set("fileResizes", (Consumer<Object>) this::prepareRandomWrite);

    hooks.after(
        RANDOM_ACCESS_FILE,
        (file, arguments) -> {
          if (Members.<Boolean>get(file, "rw")) {
            openFiles.registerFile(file, Members.get(file, "path"), false);
          }
        },
        "<init>(Ljava/io/File;Ljava/lang/String;Z)");
    hooks.before(
        RANDOM_ACCESS_FILE,
        (file, arguments) -> prepareRandomWrite(file),
        "write(",
        "writeBytes(Ljava/lang/String;)",
        "writeChars(",
        "setLength(");

    hooks.atExit(
        "java/nio/channels/AsynchronousFileChannel",
        (none, arguments, channel) -> {
          openFiles.registerFile(channel, arguments[0].toString(), false);
          return channel;
        },
        "open(Ljava/nio/file/Path;Ljava/util/Set;");
    hooks.before(
        "sun/nio/ch/SimpleAsynchronousFileChannelImpl",
        (channel, arguments) -> prepareRandomWrite(channel),
        "implWrite(",
        "truncate(");
  }

  private void prepareRandomWrite(Object handle) {
    Sink sink = findSink(handle);
    if (sink != null) {
      // A refused call must not change how later replays' writes are treated.
      if (!openFiles.isInherited(sink.file())) {
        sink.file().setRandomAccess();
      }
      openFiles.prepareWrite(sink.file());
    }
  }

  private void prepareWrite(Object handle) {
    Sink sink = findSink(handle);
    if (sink != null) {
      openFiles.prepareWrite(sink.file());
    }
  }

  private void registerChannel(Object channel) {
    Object parent = Members.get(channel, "parent");
    if (parent != null) {
      findSink(parent);
      openFiles.registerWrapper(channel, parent, null);
    } else if (Members.<Boolean>get(channel, "writable")) {
      boolean sequential = !Members.<Boolean>get(channel, "readable");
      openFiles.registerFile(channel, Members.get(channel, "path"), sequential);
    }
  }

  private Sink findSink(Object handle) {
    Sink sink = openFiles.findSink(handle);
    return sink != null || !Guard.applies() || !isWritable(handle)
        ? sink
        : openFiles.findOrRegisterSink(
            handle, () -> Members.get(handle, "path"), handle instanceof FileOutputStream);
  }

  private static boolean isWritable(Object handle) {
    if (handle instanceof RandomAccessFile) {
      return Members.get(handle, "rw");
    }
    return handle instanceof FileOutputStream
        || handle != null
            && handle.getClass().getName().equals("sun.nio.ch.FileChannelImpl")
            && Members.<Boolean>get(handle, "writable");
  }

  private Object write(Object channel, Object[] arguments) {
    Sink sink = findSink(channel);
    if (sink == null) {
      return arguments;
    }
    ByteBuffer[] buffers =
        arguments[0] instanceof ByteBuffer[] array
            ? Arrays.copyOfRange(array, (int) arguments[1], (int) arguments[1] + (int) arguments[2])
            : new ByteBuffer[] {(ByteBuffer) arguments[0]};
    int size = Arrays.stream(buffers).mapToInt(ByteBuffer::remaining).sum();
    if (!openFiles.redirectWrite(sink.file(), () -> drainBuffers(buffers, size))) {
      return arguments;
    }
    // The generated code unboxes any Number.
    return size;
  }

  private static byte[] drainBuffers(ByteBuffer[] buffers, int size) {
    ByteBuffer data = ByteBuffer.allocate(size);
    Arrays.stream(buffers).forEach(data::put);
    return data.array();
  }
}
