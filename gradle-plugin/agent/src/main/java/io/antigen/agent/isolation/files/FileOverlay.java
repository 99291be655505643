package io.antigen.agent.isolation.files;

import io.antigen.agent.isolation.files.FileContent.AppendedData;
import io.antigen.agent.isolation.files.FileContent.Bytes;
import io.antigen.agent.isolation.files.FileContent.RealData;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A replay's view: the real run's versions at the start of one step, under the replay's changes.
 * Before a system call changes a path, the path is copied to a mirror tree in the scratch
 * directory, and the call is made there. So the operating system decides each result and error.
 */
final class FileOverlay implements FileView {
  private static final long MAX_BYTES_IN_HEAP = 8L << 20;
  // A smaller file is always copied whole.
  private static final long MIN_SPARSE_BYTES = 64L << 10;

  private final ScratchDirectory scratch;

  /** What second set-ups created under names that the real run did not use. It outlives a reset. */
  private final Map<FileNode, FileVersion> retained = new HashMap<>();

  /** Versions that a snapshot has restored. */
  private final Map<FileNode, FileVersion> restored = new HashMap<>();

  /** Paths for which the mirror is up to date, also if they do not exist. */
  private final Set<FileNode> mirrored = new HashSet<>();

  /** Paths for which only the mirror is up to date. */
  private final Set<FileNode> written = new HashSet<>();

  /** Mirrored files whose old data is not copied yet, so that appending to a long log is cheap. */
  private final Map<FileNode, FileContent> sparse = new HashMap<>();

  private Path mirrorRoot;
  private int time = Integer.MAX_VALUE;
  private volatile int generation;

  FileOverlay(ScratchDirectory scratch) {
    this.scratch = scratch;
  }

  /** Discards all changes, and shows the versions at the step with sequence number `stepTime`. */
  void reset(int stepTime) {
    if (mirrorRoot != null) {
      ScratchDirectory.deleteRecursively(mirrorRoot);
      mirrorRoot = null;
    }
    restored.clear();
    mirrored.clear();
    written.clear();
    sparse.clear();
    time = stepTime;
    generation++;
  }

  /** Changes with each reset. */
  int getGeneration() {
    return generation;
  }

  void retainNewFiles() {
    for (FileNode node : written) {
      if (!node.changedByRealRun && node.readRealType() == FileType.ABSENT) {
        retained.put(node, getVersion(node));
      }
    }
  }

  Set<FileNode> getWrittenNodes() {
    return written;
  }

  /** The paths for which {@link #isChangedByReplay} holds. */
  Set<FileNode> getChangedNodes() {
    Set<FileNode> nodes = new HashSet<>(written);
    restored.keySet().stream().filter(this::isChangedByReplay).forEach(nodes::add);
    return nodes;
  }

  /** Whether this replay, or an earlier step of it, has made the present version. */
  boolean isChangedByReplay(FileNode node) {
    return written.contains(node)
        || restored.containsKey(node) && restored.get(node).isMadeByReplay();
  }

  @Override
  public FileType getType(FileNode node) {
    if (!isReachable(node)) {
      return FileType.ABSENT;
    }
    return written.contains(node) ? FileType.read(getMirrorPath(node)) : getInitialType(node);
  }

  /** The type before the running step's own changes. */
  FileType getInitialType(FileNode node) {
    FileContent content = getInitialVersion(node).content;
    return content == null ? node.getRealType() : content.type();
  }

  @Override
  public Path readLink(FileNode node) {
    if (getType(node) != FileType.LINK) {
      return null;
    }
    FileContent content = getVersion(node).content;
    return content == null ? node.readRealLink() : content.linkTarget();
  }

  @Override
  public Set<FileNode> listChildren(FileNode directory) {
    Set<FileNode> realChildren = directory.listRealChildren();
    Set<FileNode> children = new HashSet<>();
    for (FileNode child : directory.getKnownChildren()) {
      if (isReal(child) ? realChildren.contains(child) : getType(child) != FileType.ABSENT) {
        children.add(child);
      }
    }
    return children;
  }

  @Override
  public FileVersion getVersion(FileNode node) {
    if (!written.contains(node)) {
      return getInitialVersion(node);
    }
    Path path = getMirrorPath(node);
    FileContent content =
        isReachable(node) ? FileContent.read(path, FileContent.NOT_SAVED) : FileContent.ABSENT;
    FileContent prefix = sparse.get(node);
    long offset = prefix == null ? 0 : prefix.size();
    if (content.type() == FileType.FILE && content.size() - offset <= MAX_BYTES_IN_HEAP) {
      try {
        Bytes bytes = Bytes.read(path, offset);
        content =
            content.withData(
                prefix == null ? bytes : new AppendedData(prefix, bytes),
                offset + bytes.array().length);
      } catch (IOException expected) {
        // The version equals no other, and a step that needs its data is stopped.
      }
    }
    return new FileVersion(content);
  }

  void setVersion(FileNode node, FileVersion version) {
    if (!mirrored.isEmpty()) {
      // The mirror is rebuilt on demand, so that it cannot contradict a restored version.
      Map<FileNode, FileVersion> versions = new HashMap<>(restored);
      written.forEach(each -> versions.put(each, getVersion(each)));
      reset(time);
      restored.putAll(versions);
    }
    restored.put(node, version);
  }

  @Override
  public Path prepareAccess(FileNode node, FileAccess access) throws IOException {
    if (access == FileAccess.READ && getType(node) == FileType.DIRECTORY) {
      return prepareListing(node);
    }
    if (!access.isWrite() && isReal(node) && isReachable(node)) {
      return node.path;
    }
    FileType type = getType(node);
    copyToMirror(node);
    if (access.discardsData() && canDiscard(node, access)) {
      sparse.remove(node);
    } else if (access.usesData() && sparse.containsKey(node)) {
      fillSparseFile(node);
    }
    if (type == FileType.DIRECTORY && access.changesExistingData()) {
      // One entry is enough for the operating system to refuse.
      for (FileNode child : listChildren(node).stream().limit(1).toList()) {
        copyToMirror(child);
      }
    }
    if (access.isWrite() && (access != FileAccess.CREATE || type == FileType.ABSENT)) {
      written.add(node);
    }
    return getMirrorPath(node);
  }

  /** The inverse of {@link #prepareAccess}. Any other path is returned as it is. */
  Path toLogicalPath(Path path) {
    if (mirrorRoot == null || !path.startsWith(mirrorRoot)) {
      return path;
    }
    Path relative = mirrorRoot.relativize(path);
    Path root = Path.of(relative.getName(0).toString().substring(1).replace('_', ':') + "/");
    return root.resolve(relative.getName(0).relativize(relative));
  }

  private FileVersion getInitialVersion(FileNode node) {
    FileVersion version = restored.get(node);
    if (version == null && !node.changedByRealRun) {
      version = retained.get(node);
    }
    return version == null ? node.findVersion(time) : version;
  }

  private boolean isReal(FileNode node) {
    return !written.contains(node) && getInitialVersion(node).content == null;
  }

  /** False if an ancestor that differs from the real one is not a directory. */
  private boolean isReachable(FileNode node) {
    FileNode ancestor = node.parent;
    while (ancestor != null && isReal(ancestor)) {
      ancestor = ancestor.parent;
    }
    return ancestor == null || getType(ancestor) == FileType.DIRECTORY;
  }

  private Path prepareListing(FileNode directory) throws IOException {
    if (isReal(directory) && directory.getKnownChildren().stream().allMatch(this::isReal)) {
      return directory.path;
    }
    Set<FileNode> children = listChildren(directory);
    copyToMirror(directory);
    if (mirrored.containsAll(children)) {
      return getMirrorPath(directory);
    }
    // A listing needs only the names.
    Path listing = Files.createTempDirectory(mirrorRoot, "listing");
    for (FileNode child : children) {
      Files.createFile(listing.resolve(child.path.getFileName()));
    }
    return listing;
  }

  private void copyToMirror(FileNode node) throws IOException {
    if (mirrored.contains(node)) {
      return;
    }
    if (node.parent == null) {
      if (mirrorRoot == null) {
        mirrorRoot = Files.createDirectory(scratch.allocatePath());
      }
      Files.createDirectory(getMirrorPath(node));
    } else {
      copyToMirror(node.parent);
      checkParentIsNoLink(node);
      if (getType(node.parent) == FileType.DIRECTORY) {
        createInMirror(node, readInitialContent(node));
      }
    }
    mirrored.add(node);
  }

  private void checkParentIsNoLink(FileNode node) throws IOException {
    if (FileType.read(getMirrorPath(node.parent)) == FileType.LINK) {
      throw new IOException(node.parent.path + " has become a symbolic link");
    }
  }

  private FileContent readInitialContent(FileNode node) {
    FileContent content = getInitialVersion(node).content;
    return content == null ? FileContent.read(node.path, new RealData(node.path)) : content;
  }

  private void createInMirror(FileNode node, FileContent content) throws IOException {
    File parent = getMirrorPath(node.parent).toFile();
    boolean readOnly = !parent.canWrite() && parent.setWritable(true);
    try {
      boolean isSparse = content.type() == FileType.FILE && content.size() >= MIN_SPARSE_BYTES;
      content.copyTo(getMirrorPath(node), !isSparse);
      if (isSparse) {
        sparse.put(node, content);
      }
    } finally {
      if (readOnly) {
        parent.setWritable(false);
      }
    }
  }

  private boolean canDiscard(FileNode node, FileAccess access) {
    return getMirrorPath(access == FileAccess.DELETE && node.parent != null ? node.parent : node)
        .toFile()
        .canWrite();
  }

  private void fillSparseFile(FileNode node) throws IOException {
    Path path = getMirrorPath(node);
    FileContent attributes = FileContent.read(path, FileContent.NOT_SAVED);
    path.toFile().setWritable(true);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      sparse.get(node).writeData(file);
    }
    sparse.remove(node);
    attributes.copyAttributes(path);
  }

  private Path getMirrorPath(FileNode node) {
    Path root = node.path.getRoot();
    String rootName = "r" + root.toString().replace(':', '_').replace(File.separator, "");
    return mirrorRoot.resolve(rootName).resolve(root.relativize(node.path));
  }
}
