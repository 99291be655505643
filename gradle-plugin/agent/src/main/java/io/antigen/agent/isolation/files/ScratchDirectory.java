package io.antigen.agent.isolation.files;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This JVM's part of the private directory that the daemon removes when the simulation ends. */
final class ScratchDirectory {
  private final Path parent;
  private Path directory;
  private Path linkCycle;
  private long pathCount;

  ScratchDirectory(Path parent) {
    this.parent = parent;
  }

  /** Returns a path that does not exist, in a directory that does. */
  Path allocatePath() throws IOException {
    if (directory == null) {
      directory = Files.createTempDirectory(parent, "files").toRealPath();
    }
    return directory.resolve(Long.toString(pathCount++));
  }

  /** Returns a path on which every system call fails as it does on a cycle of symbolic links. */
  Path getCyclicPath() throws IOException {
    if (linkCycle == null) {
      Path link = allocatePath();
      linkCycle = Files.createSymbolicLink(link, link);
    }
    return linkCycle.resolve("entry");
  }

  /** Follows no symbolic link. */
  static void deleteRecursively(Path path) {
    File file = path.toFile();
    if (!file.delete() && FileType.read(path) == FileType.DIRECTORY) {
      file.setReadable(true);
      file.setWritable(true);
      file.setExecutable(true);
      String[] names = file.list();
      for (String name : names == null ? new String[0] : names) {
        deleteRecursively(path.resolve(name));
      }
      file.delete();
    }
  }
}
