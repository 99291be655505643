package io.antigen.agent.isolation.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An absolute path that the JVM has used, with no symbolic link among its ancestors. */
final class FileNode {
  /** Null for a file system root. */
  final FileNode parent;

  final Path path;

  /** The versions that the real run has replaced, oldest first. */
  final List<FileVersion> oldVersions = new ArrayList<>(0);

  volatile FileVersion currentVersion = new FileVersion(0);
  volatile boolean changedByRealRun;

  private final Map<Path, FileNode> children = new HashMap<>();
  private FileType cachedType;

  FileNode(FileNode parent, Path path) {
    this.parent = parent;
    this.path = path;
  }

  FileNode getChild(Path name) {
    return children.computeIfAbsent(name, key -> new FileNode(this, path.resolve(key)));
  }

  /** The children that have a node already, whether or not they exist. */
  Collection<FileNode> getKnownChildren() {
    return children.values();
  }

  Set<FileNode> listRealChildren() {
    Set<FileNode> listed = new HashSet<>();
    String[] names = path.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      try {
        listed.add(getChild(Path.of(name)));
      } catch (InvalidPathException expected) {
        // The JVM's locale cannot encode this name, so no test can use the file.
      }
    }
    return listed;
  }

  /** The type in the real file system. It may miss a change by another process. */
  FileType getRealType() {
    return cachedType == null || changedByRealRun ? readRealType() : cachedType;
  }

  FileType readRealType() {
    cachedType = FileType.read(path);
    return cachedType;
  }

  /** Null unless the path is a symbolic link in the real file system. */
  Path readRealLink() {
    try {
      return getRealType() == FileType.LINK ? Files.readSymbolicLink(path) : null;
    } catch (IOException removedMeanwhile) {
      return null;
    }
  }

  /** The version at the start of the step whose sequence number is `time`. */
  FileVersion findVersion(int time) {
    int low = 0;
    int high = oldVersions.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (oldVersions.get(middle).endTime < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < oldVersions.size() ? oldVersions.get(low) : currentVersion;
  }
}
