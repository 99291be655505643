package io.antigen.agent.isolation.files;

import static io.antigen.protocol.FileAspect.FILE_ASPECT_CONTENT;

import com.google.common.collect.MapMaker;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.record.Step;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The streams, writers and channels that lead to a file. One that a replay did not open itself is
 * inherited: what the replay writes to it is appended to the overlay's file, past every buffer, so
 * that real data in a buffer is not lost, and no replay's data is there for a flush at exit.
 */
final class OpenFiles {
  /**
   * @param charset how characters that are written to the object become bytes
   */
  record Sink(OpenFile file, Charset charset) {}

  private final FileRouter router;
  private final Map<Object, Sink> sinks = new MapMaker().weakKeys().makeMap();

  OpenFiles(FileRouter router) {
    this.router = router;
  }

  /** Null if `handle` leads to no file, or if the agent itself is using it. */
  Sink findSink(Object handle) {
    Sink sink = handle == null ? null : sinks.get(handle);
    return sink == null || router.isBypassed() ? null : sink;
  }

  void registerFile(Object handle, String name, boolean sequential) {
    register(
        handle,
        name,
        sequential,
        Guard.applies() ? router.overlay.getGeneration() : OpenFile.REAL_RUN);
  }

  /** Like {@link #findSink}, also for a handle that was opened before the hooks were installed. */
  Sink findOrRegisterSink(Object handle, Supplier<String> name, boolean sequential) {
    if (!sinks.containsKey(handle) && Guard.applies()) {
      register(handle, name.get(), sequential, OpenFile.REAL_RUN);
    }
    return findSink(handle);
  }

  /**
   * @param charset null if `wrapper` uses that of `wrapped`
   */
  void registerWrapper(Object wrapper, Object wrapped, Charset charset) {
    Sink sink = findSink(wrapped);
    if (sink != null) {
      sinks.put(wrapper, charset == null ? sink : new Sink(sink.file, charset));
    }
  }

  /** For a FileOutputStream with no sink: whether what a replay writes to it is to be dropped. */
  boolean isConsoleOrPipe(String name) {
    return !router.isBypassed() && (name == null || !router.isAgentFile(name)) && !Guard.exempts();
  }

  /** A thread that works for no replay, such as a database's writer, inherits nothing. */
  boolean isInherited(OpenFile file) {
    if (!Guard.applies() || file.generation == router.overlay.getGeneration()) {
      return false;
    }
    return Guard.playback() != null
        || file.generation == OpenFile.REAL_RUN && Scopes.origin() instanceof Playback;
  }

  /** Returns true if the data has gone to the overlay, so that the call must not proceed. */
  boolean redirectWrite(OpenFile file, Supplier<byte[]> data) {
    if (!file.sequential || !isInherited(file)) {
      prepareWrite(file);
      return false;
    }
    byte[] bytes = data.get();
    Path path = router.prepareAccess(file.node, FileAccess.APPEND, router.overlay);
    boolean previous = router.setBypassed(true);
    try (OutputStream output = new FileOutputStream(path.toFile(), true)) {
      output.write(bytes);
    } catch (IOException expected) {
      // The file's directory is gone, so the real run wrote to a file that no step could read.
    } finally {
      router.setBypassed(previous);
    }
    return true;
  }

  /** For a write that cannot be redirected. */
  void prepareWrite(OpenFile file) {
    if (isInherited(file)) {
      Guard.forbid(
          "write with random access to the file " + file.node.path + ", which it did not open");
    } else if (file.generation == OpenFile.REAL_RUN && !isRepeatedWrite(file)) {
      if (!Guard.applies()) {
        router.dependencies.recordAccess(file.node, FileAccess.APPEND, router.history);
      }
      boolean isRead =
          router.dependencies.getRoot(file.node, FILE_ASPECT_CONTENT).isReadSince(file.openTime);
      router.runLocked(() -> router.history.prepareWrite(file, isRead));
    }
  }

  /** Whether the last write has done all that this one needs. */
  private static boolean isRepeatedWrite(OpenFile file) {
    Scope scope = Scopes.current();
    int time = Step.getLatestSequenceNumber();
    boolean isRepeated =
        file.lastScope == scope && file.lastWriteTime == time && !file.node.currentVersion.observed;
    file.lastScope = scope;
    file.lastWriteTime = time;
    return isRepeated;
  }

  private void register(Object handle, String name, boolean sequential, int generation) {
    if (name == null || router.isBypassed()) {
      return;
    }
    try {
      Path path = Path.of(name);
      FileNode node = router.isExempt(path) ? null : router.resolve(path, true, false);
      if (node != null) {
        sinks.put(
            handle, new Sink(new OpenFile(node, generation, sequential), Charset.defaultCharset()));
      }
    } catch (InvalidPathException expected) {
      // What a replay writes to a stream with no sink is dropped.
    }
  }
}
