package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Resolves the path of each system call in the real run's view or in the overlay. */
final class FileRouter {
  private static final int MAX_LINK_COUNT = 40;
  private static final Path DEVICES = Path.of("/dev");
  private static final Path SHARED_MEMORY = Path.of("/dev/shm");

  private interface PathSupplier {
    Path get() throws IOException;
  }

  final FileHistory history;
  final FileOverlay overlay;
  final FileDependencies dependencies = new FileDependencies(this);

  private final List<Path> agentDirectories;
  private final ScratchDirectory scratch;
  private final Map<Path, FileNode> rootNodes = new HashMap<>();
  // Set while the agent itself uses files. Its type needs no class loading, which uses files too.
  private final ThreadLocal<boolean[]> bypass = ThreadLocal.withInitial(() -> new boolean[1]);
  private volatile boolean classFilesWritten;
  private int linkCount;

  FileRouter(Path privateDirectory, Path cacheDirectory) {
    scratch = new ScratchDirectory(privateDirectory);
    history = new FileHistory(scratch);
    overlay = new FileOverlay(scratch);
    agentDirectories = List.of(privateDirectory, cacheDirectory);
  }

  boolean isBypassed() {
    return bypass.get()[0];
  }

  /** Returns the previous value. */
  boolean setBypassed(boolean bypassed) {
    boolean[] flag = bypass.get();
    boolean previous = flag[0];
    flag[0] = bypassed;
    return previous;
  }

  /** Whether reading `name` needs no routing. It loads no class, since class loaders call it. */
  boolean isUnchangedClassFile(String name) {
    return !classFilesWritten && name.endsWith(".class");
  }

  <T> T callLocked(Supplier<T> action) {
    boolean previous = setBypassed(true);
    try {
      synchronized (this) {
        return action.get();
      }
    } finally {
      setBypassed(previous);
    }
  }

  void runLocked(Runnable action) {
    callLocked(
        () -> {
          action.run();
          return null;
        });
  }

  FileView getView() {
    return Guard.applies() ? overlay : history;
  }

  /** Returns the path on which to make the call: in the real run, `path` itself. */
  Path route(Path path, FileAccess access, boolean followsLink) {
    if (isExempt(path)) {
      return path;
    }
    FileView view = getView();
    FileNode node = resolve(path, followsLink, access.isWrite());
    if (node == null) {
      return view == overlay ? getCyclicPath() : path;
    }
    Path target = prepareAccess(node, access, view);
    return view == overlay ? target : path;
  }

  /** Like {@link #route}, for the two paths of a rename, which moves a directory's entries too. */
  List<Path> routeRename(Path source, Path target) {
    if (isExempt(source) && isExempt(target)) {
      return List.of(source, target);
    }
    FileView view = getView();
    FileNode sourceNode = resolve(source, false, true);
    FileNode targetNode = resolve(target, false, true);
    if (sourceNode == null || targetNode == null) {
      return view == overlay ? List.of(getCyclicPath(), getCyclicPath()) : List.of(source, target);
    }
    List<FileNode[]> pairs = new ArrayList<>();
    runLocked(() -> collectMovedNodes(sourceNode, targetNode, view, pairs));
    List<Path> routed =
        List.of(
            prepareAccess(sourceNode, FileAccess.UPDATE, view),
            prepareAccess(targetNode, FileAccess.MOVE_TARGET, view));
    for (FileNode[] pair : pairs) {
      prepareAccess(pair[0], FileAccess.UPDATE, view);
      prepareAccess(pair[1], FileAccess.MOVE_TARGET, view);
    }
    return view == overlay ? routed : List.of(source, target);
  }

  Path prepareAccess(FileNode node, FileAccess access, FileView view) {
    if (access.isWrite() && node.path.toString().endsWith(".class")) {
      classFilesWritten = true;
    }
    dependencies.recordAccess(node, access, view);
    return preparePath(node.path, () -> view.prepareAccess(node, access));
  }

  private Path getCyclicPath() {
    return preparePath("behind a cycle of symbolic links", scratch::getCyclicPath);
  }

  /** A failure in the scratch directory stops the replay, so that it cannot count as a catch. */
  private Path preparePath(Object description, PathSupplier supplier) {
    try {
      return callLocked(
          () -> {
            try {
              return supplier.get();
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      Guard.forbid("use the file " + description + " (" + e.getCause().getMessage() + ")");
      throw e;
    }
  }

  /** Like File.getCanonicalPath in the overlay: it resolves the longest prefix that exists. */
  Path canonicalize(Path path) {
    if (isExempt(path)) {
      return path;
    }
    Path absolute = path.toAbsolutePath();
    for (Path prefix = absolute; prefix.getParent() != null; prefix = prefix.getParent()) {
      FileNode node = resolve(prefix, true, false);
      if (node != null && callLocked(() -> overlay.getType(node)) != FileType.ABSENT) {
        return node.path.resolve(prefix.relativize(absolute)).normalize();
      }
    }
    return absolute.normalize();
  }

  boolean isAgentFile(String name) {
    return agentDirectories.stream().anyMatch(directory -> name.startsWith(directory.toString()));
  }

  boolean isExempt(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    return absolute.startsWith(DEVICES) && !absolute.startsWith(SHARED_MEMORY)
        || absolute.startsWith(agentDirectories.get(0))
        || absolute.startsWith(agentDirectories.get(1))
        || Guard.applies() && Guard.exempts();
  }

  /**
   * Returns null for a cycle of symbolic links.
   *
   * @param refreshesTypes whether to look for links that another process has made
   */
  FileNode resolve(Path path, boolean followsLink, boolean refreshesTypes) {
    return callLocked(
        () -> {
          linkCount = 0;
          return resolveFrom(null, path.toAbsolutePath(), followsLink, refreshesTypes);
        });
  }

  private FileNode resolveFrom(
      FileNode directory, Path path, boolean followsLink, boolean refreshesTypes) {
    FileNode node =
        path.isAbsolute()
            ? rootNodes.computeIfAbsent(path.getRoot(), root -> new FileNode(null, root))
            : directory;
    for (int i = 0; i < path.getNameCount() && node != null; i++) {
      String name = path.getName(i).toString();
      if (name.equals("..")) {
        node = node.parent == null ? node : node.parent;
      } else if (!name.equals(".") && !name.isEmpty()) {
        node = node.getChild(path.getName(i));
        if (refreshesTypes) {
          node.readRealType();
        }
        Path target = followsLink || i + 1 < path.getNameCount() ? getView().readLink(node) : null;
        if (target != null) {
          node =
              ++linkCount > MAX_LINK_COUNT
                  ? null
                  : resolveFrom(node.parent, target, true, refreshesTypes);
        }
      }
    }
    return node;
  }

  /** Adds the source and the target of each descendant, parents first. */
  private static void collectMovedNodes(
      FileNode source, FileNode target, FileView view, List<FileNode[]> pairs) {
    if (view.getType(source) == FileType.DIRECTORY && !target.path.startsWith(source.path)) {
      for (FileNode child : view.listChildren(source)) {
        FileNode moved = target.getChild(child.path.getFileName());
        pairs.add(new FileNode[] {child, moved});
        collectMovedNodes(child, moved, view, pairs);
      }
    }
  }
}
