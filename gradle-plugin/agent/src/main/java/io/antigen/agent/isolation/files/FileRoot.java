package io.antigen.agent.isolation.files;

import io.antigen.agent.record.Step;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.StateValue;
import io.antigen.protocol.FileAspect;
import io.antigen.protocol.FileState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * One aspect of a path as shared state. A test that only asks whether a log file exists does not
 * depend on what a fault has put into it, so content, existence and listing are separate roots.
 */
public final class FileRoot extends Root {
  /** Compared by `types` alone. */
  private record Entries(Map<FileNode, FileType> types, Map<FileNode, FileVersion> versions)
      implements StateValue {
    @Override
    public boolean equals(Object other) {
      return other instanceof Entries entries && types.equals(entries.types);
    }

    @Override
    public int hashCode() {
      return types.hashCode();
    }
  }

  private final FileRouter router;
  private final FileNode node;
  private final FileAspect aspect;
  private volatile Step lastReader;

  FileRoot(FileRouter router, FileNode node, FileAspect aspect) {
    this.router = router;
    this.node = node;
    this.aspect = aspect;
  }

  @Override
  public Object get() {
    return router.callLocked(
        () -> {
          FileView view = router.getView();
          if (aspect == FileAspect.FILE_ASPECT_CONTENT) {
            return view.getVersion(node);
          }
          Entries entries = new Entries(new HashMap<>(2), new HashMap<>(2));
          if (aspect == FileAspect.FILE_ASPECT_EXISTENCE) {
            entries.types.put(node, view.getType(node));
            entries.versions.put(node, view.getVersion(node));
          } else if (view instanceof FileOverlay overlay) {
            addNewEntries(overlay, entries);
          }
          return entries;
        });
  }

  @Override
  public void set(Object value) {
    router.runLocked(
        () -> {
          if (router.getView() instanceof FileOverlay overlay) {
            if (value instanceof Entries entries) {
              restoreEntries(overlay, entries);
            } else {
              overlay.setVersion(node, (FileVersion) value);
            }
          }
        });
  }

  /** Whether the real run read it after `step`, in code that cannot be run for a fault. */
  public boolean hasUnfollowedReader(Step step, Predicate<Step> isFollowed) {
    Step reader = lastReader;
    return hasUnscopedReadSince(step.sequenceNumber)
        || reader != null
            && reader.sequenceNumber > step.sequenceNumber
            && !isFollowed.test(reader);
  }

  @Override
  public String describe() {
    return "the file " + node.path;
  }

  public FileState toMessage() {
    return FileState.newBuilder().setPath(node.path.toString()).setAspect(aspect).build();
  }

  /**
   * @param reader null for code of the project's that runs in no step, such as a JUnit 4 test
   */
  void recordRead(Step reader) {
    if (reader == null) {
      recordUnscopedRead(Step.getLatestSequenceNumber());
    } else {
      lastReader = reader;
    }
  }

  boolean isRead() {
    return lastReader != null || hasUnscopedReadSince(0);
  }

  /** Whether a step that started after `time` has read it. */
  boolean isReadSince(int time) {
    Step reader = lastReader;
    return reader != null && reader.sequenceNumber > time;
  }

  /** An entry that the real run changed is followed through its own existence root. */
  private void addNewEntries(FileOverlay overlay, Entries entries) {
    for (FileNode changed : overlay.getChangedNodes()) {
      FileNode entry = changed;
      while (entry.parent != null && entry.parent != node && overlay.isChangedByReplay(entry)) {
        entry = entry.parent;
      }
      if (entry.parent == node && !entry.changedByRealRun && overlay.isChangedByReplay(entry)) {
        entries.types.put(changed, overlay.getType(changed));
        entries.versions.put(changed, overlay.getVersion(changed));
      }
    }
  }

  private static void restoreEntries(FileOverlay overlay, Entries entries) {
    List<FileNode> differing =
        entries.types.keySet().stream()
            .filter(entry -> overlay.getType(entry) != entries.types.get(entry))
            .toList();
    differing.forEach(entry -> overlay.setVersion(entry, entries.versions.get(entry)));
  }
}
