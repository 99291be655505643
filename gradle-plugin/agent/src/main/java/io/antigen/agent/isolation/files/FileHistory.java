package io.antigen.agent.isolation.files;

import io.antigen.agent.record.Step;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The real run's view. Before a path changes, it saves the old version if a replay may need it. It
 * copies data only when that is about to be lost, so reading and appending copy nothing.
 */
final class FileHistory implements FileView {
  private static final long MAX_SAVED_BYTES = 1L << 30;

  /** Data that old versions share with the real file, until that is overwritten. */
  private static final class SharedData implements FileContent.Data {
    private Path file;

    SharedData(Path file) {
      this.file = file;
    }

    @Override
    public InputStream open() throws IOException {
      return file == null ? FileContent.NOT_SAVED.open() : new FileInputStream(file.toFile());
    }
  }

  private final ScratchDirectory scratch;
  private final Map<FileNode, SharedData> sharedData = new HashMap<>();
  private long savedBytes;

  FileHistory(ScratchDirectory scratch) {
    this.scratch = scratch;
  }

  @Override
  public FileType getType(FileNode node) {
    return node.getRealType();
  }

  @Override
  public Path readLink(FileNode node) {
    return node.readRealLink();
  }

  @Override
  public Set<FileNode> listChildren(FileNode directory) {
    return directory.listRealChildren();
  }

  @Override
  public FileVersion getVersion(FileNode node) {
    node.currentVersion.observed = true;
    return node.currentVersion;
  }

  @Override
  public Path prepareAccess(FileNode node, FileAccess access) {
    if (access.isWrite()
        && (access != FileAccess.CREATE || node.readRealType() == FileType.ABSENT)) {
      endVersion(node);
      if (access.changesExistingData()) {
        copySharedData(node);
      }
    }
    return node.path;
  }

  /**
   * For a write to a file that is open already. A database writes at any position in every step, so
   * its old data is saved only if a step has read the file by its path.
   */
  void prepareWrite(OpenFile file, boolean isRead) {
    boolean sharedBefore = sharedData.containsKey(file.node);
    endVersion(file.node);
    if (!file.sequential && (isRead || sharedBefore)) {
      copySharedData(file.node);
    } else if (!file.sequential && sharedData.containsKey(file.node)) {
      sharedData.remove(file.node).file = null;
    }
  }

  private void endVersion(FileNode node) {
    node.changedByRealRun = true;
    FileVersion version = node.currentVersion;
    int time = Step.getLatestSequenceNumber();
    if (version.observed || version.startTime < time) {
      SharedData data = sharedData.getOrDefault(node, new SharedData(node.path));
      version.content = FileContent.read(node.path, data);
      version.endTime = time;
      if (version.content.type() == FileType.FILE && version.content.size() > 0) {
        sharedData.put(node, data);
      }
      node.oldVersions.add(version);
      node.currentVersion = new FileVersion(time);
    }
  }

  private void copySharedData(FileNode node) {
    SharedData data = sharedData.remove(node);
    if (data == null) {
      return;
    }
    data.file = null;
    try {
      long size = Files.size(node.path);
      if (savedBytes + size <= MAX_SAVED_BYTES) {
        savedBytes += size;
        data.file = Files.copy(node.path, scratch.allocatePath());
      }
    } catch (IOException expected) {
      // The real test must go on. A replay that needs this version is stopped.
    }
  }
}
