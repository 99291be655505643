package io.antigen.agent.isolation.files;

import static io.antigen.protocol.FileAspect.FILE_ASPECT_CONTENT;
import static io.antigen.protocol.FileAspect.FILE_ASPECT_EXISTENCE;
import static io.antigen.protocol.FileAspect.FILE_ASPECT_LISTING;

import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import io.antigen.agent.isolation.files.FileContent.AppendedData;
import io.antigen.agent.isolation.files.FileContent.Bytes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A digest of the files that one replayed step has changed. */
public final class FileChanges {
  private final FileDependencies dependencies;
  private final Map<FileNode, Object> digests = new HashMap<>();
  private final Map<FileNode, FileType> changedTypes = new HashMap<>();

  FileChanges(FileOverlay overlay, FileDependencies dependencies) {
    this.dependencies = dependencies;
    for (FileNode node : overlay.getWrittenNodes()) {
      FileContent content = overlay.getVersion(node).content;
      if (content.type() != overlay.getInitialType(node)) {
        changedTypes.put(node, content.type());
      }
      if (content.type() != FileType.ABSENT || changedTypes.containsKey(node)) {
        digests.put(node, computeDigest(content));
      }
    }
  }

  /** The roots that this step has left otherwise than `control` did. */
  public Set<FileRoot> findDifferences(FileChanges control) {
    Set<FileRoot> roots = new HashSet<>();
    for (FileNode node : Sets.union(digests.keySet(), control.digests.keySet())) {
      if (!Objects.equals(digests.get(node), control.digests.get(node))) {
        roots.add(dependencies.getRoot(node, FILE_ASPECT_CONTENT));
      }
      if (changedTypes.get(node) != control.changedTypes.get(node)) {
        roots.add(dependencies.getRoot(node, FILE_ASPECT_EXISTENCE));
        roots.add(dependencies.getRoot(node.parent, FILE_ASPECT_LISTING));
      }
    }
    return roots;
  }

  private static Object computeDigest(FileContent content) {
    if (content.type() != FileType.FILE) {
      return Objects.requireNonNullElse(content.linkTarget(), content.type());
    }
    if (content.data() instanceof AppendedData appended) {
      return List.of(appended.prefix(), Hashing.murmur3_128().hashBytes(appended.suffix().array()));
    }
    // A file that was too large to read equals no other.
    return content.data() instanceof Bytes bytes
        ? Hashing.murmur3_128().hashBytes(bytes.array())
        : new Object();
  }
}
