package io.antigen.agent.isolation.files;

import static io.antigen.protocol.FileAspect.FILE_ASPECT_CONTENT;
import static io.antigen.protocol.FileAspect.FILE_ASPECT_EXISTENCE;
import static io.antigen.protocol.FileAspect.FILE_ASPECT_LISTING;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.Use;
import io.antigen.protocol.FileAspect;
import io.antigen.protocol.FileState;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells steps which file roots they use. A snapshot locks itself and then the router, so callers
 * must not hold the router's lock.
 */
final class FileDependencies {
  private final FileRouter router;
  private final Map<FileAspect, Map<FileNode, FileRoot>> roots = new EnumMap<>(FileAspect.class);
  private final Map<FileNode, Set<Scope>> listingScopes = new ConcurrentHashMap<>();

  FileDependencies(FileRouter router) {
    this.router = router;
    List.of(FILE_ASPECT_CONTENT, FILE_ASPECT_EXISTENCE, FILE_ASPECT_LISTING)
        .forEach(aspect -> roots.put(aspect, new ConcurrentHashMap<>()));
  }

  FileRoot getRoot(FileNode node, FileAspect aspect) {
    return roots.get(aspect).computeIfAbsent(node, key -> new FileRoot(router, key, aspect));
  }

  List<FileState> listRealReads() {
    return roots.values().stream()
        .flatMap(byNode -> byNode.values().stream())
        .filter(FileRoot::isRead)
        .map(FileRoot::toMessage)
        .toList();
  }

  void recordAccess(FileNode node, FileAccess access, FileView view) {
    Scope scope = Scopes.likely();
    boolean inReplay = view instanceof FileOverlay;
    if (access.isWrite() && node.parent != null) {
      recordParentUse(node, scope, inReplay);
    }
    if (scope == null
        && (inReplay
            || !isInInitializer()
                && (access != FileAccess.READ || !Frames.any(Project::contains)))) {
      return;
    }
    recordUse(getRoot(node, FILE_ASPECT_EXISTENCE), access.existenceUse, scope);
    boolean mayList = access == FileAccess.READ || access == FileAccess.DELETE;
    if (mayList && !inReplay && router.callLocked(() -> view.getType(node)) == FileType.DIRECTORY) {
      recordListing(node, scope);
    }
    if (access.contentUse != null) {
      recordUse(getRoot(node, FILE_ASPECT_CONTENT), access.contentUse, scope);
    }
  }

  private void recordParentUse(FileNode node, Scope scope, boolean inReplay) {
    if (scope != null) {
      recordUse(getRoot(node.parent, FILE_ASPECT_EXISTENCE), Use.READ, scope);
    }
    if (inReplay && scope != null && getRoot(node.parent, FILE_ASPECT_LISTING).isRead()) {
      scope.touch(getRoot(node.parent, FILE_ASPECT_LISTING), Use.APPEND);
    } else if (!inReplay && !node.changedByRealRun) {
      // Steps that have listed the directory depend on this entry's state before its first change.
      listingScopes
          .getOrDefault(node.parent, Set.of())
          .forEach(each -> recordUse(getRoot(node, FILE_ASPECT_EXISTENCE), Use.READ, each));
    }
  }

  private void recordListing(FileNode directory, Scope scope) {
    recordUse(getRoot(directory, FILE_ASPECT_LISTING), Use.READ, scope);
    if (scope != null) {
      listingScopes.computeIfAbsent(directory, key -> ConcurrentHashMap.newKeySet()).add(scope);
    }
    List<FileNode> changedChildren =
        router.callLocked(
            () ->
                directory.getKnownChildren().stream()
                    .filter(child -> child.changedByRealRun)
                    .toList());
    changedChildren.forEach(
        child -> recordUse(getRoot(child, FILE_ASPECT_EXISTENCE), Use.READ, scope));
  }

  private static void recordUse(FileRoot root, Use use, Scope scope) {
    if (scope != null) {
      scope.touch(root, use);
      if (scope instanceof Recorder recorder && recorder.step.unit().start.use(root) == Use.READ) {
        root.recordRead(recorder.step.unit());
      }
    } else if (use == Use.READ && isInInitializer()) {
      Recorder recorder = (Recorder) Scopes.origin();
      recorder.readOnce(root);
      root.recordRead(recorder.step.unit());
    } else if (use == Use.READ) {
      root.recordRead(null);
    }
  }

  /** For a thread with no current scope: whether it runs what a step does only once in a JVM. */
  private static boolean isInInitializer() {
    return Scopes.origin() instanceof Recorder recorder && recorder.isOpen();
  }
}
