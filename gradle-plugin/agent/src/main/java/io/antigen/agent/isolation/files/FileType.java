package io.antigen.agent.isolation.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** What is at a path. */
enum FileType {
  ABSENT,
  FILE,
  DIRECTORY,
  LINK,
  /** A device, a pipe or a socket. */
  SPECIAL;

  static FileType read(Path path) {
    try {
      return of(Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
    } catch (IOException missingOrInaccessible) {
      return ABSENT;
    }
  }

  static FileType of(BasicFileAttributes attributes) {
    if (attributes.isSymbolicLink()) {
      return LINK;
    }
    if (attributes.isDirectory()) {
      return DIRECTORY;
    }
    return attributes.isRegularFile() ? FILE : SPECIAL;
  }
}
