package io.antigen.agent.session;

import io.antigen.agent.link.Notices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Publishes this JVM's state as an empty file named `ID.STATE`, so that a build tool's process can
 * exclude replays from its timeout. The wiring's `TaskClock` reads the same names.
 */
public final class JvmStateFile {
  /** What a test JVM is doing. */
  public enum State {
    TESTING,
    REPLAYING,
    FINISHED
  }

  private final Path directory;
  private String id;
  private Path file;

  public JvmStateFile(Path directory) {
    this.directory = directory;
  }

  /** The directory that a Gradle task has chosen, or else the simulation's own. */
  public static Path getDirectory(Path connectionFile) {
    String directory = System.getProperty("antigen.jvmStateDirectory");
    return directory == null ? connectionFile.resolveSibling("jvm-states") : Path.of(directory);
  }

  /** Whether any JVM that publishes to `directory` is in `state`. */
  public static boolean hasJvmInState(Path directory, State state) {
    String[] names = directory.toFile().list();
    return names != null && Arrays.stream(names).anyMatch(name -> name.endsWith("." + state));
  }

  public synchronized void setState(State state) {
    try {
      if (file == null) {
        id = ProcessHandle.current().pid() + "-" + System.nanoTime();
        file = Files.createFile(Files.createDirectories(directory).resolve(id + "." + state));
      } else {
        file = Files.move(file, directory.resolve(id + "." + state));
      }
    } catch (IOException e) {
      Notices.add("Replays may count towards the build's test timeout: " + e);
    }
  }
}
