package io.antigen.agent.isolation.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;

/** The file system as the real run or a replay sees it. Callers hold the router's lock. */
interface FileView {
  FileType getType(FileNode node);

  /** Null unless `node` is a symbolic link. */
  Path readLink(FileNode node);

  Set<FileNode> listChildren(FileNode directory);

  FileVersion getVersion(FileNode node);

  /** Returns the path on which the system call is to be made. */
  Path prepareAccess(FileNode node, FileAccess access) throws IOException;
}
