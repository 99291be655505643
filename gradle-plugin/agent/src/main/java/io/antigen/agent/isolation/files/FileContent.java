package io.antigen.agent.isolation.files;

import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Arrays;
import java.util.Set;

/**
 * What was at a path at one time. A directory's entries are not part of it.
 *
 * @param data its first `size` bytes are the file's
 * @param permissions null where the file system has none
 * @param linkTarget null unless `type` is LINK
 */
record FileContent(
    FileType type,
    Data data,
    long size,
    FileTime modifiedTime,
    Set<PosixFilePermission> permissions,
    Path linkTarget) {
  static final FileContent ABSENT = new FileContent(FileType.ABSENT, null, 0, null, null, null);
  static final Data NOT_SAVED =
      () -> {
        throw new IOException("its content at that time was too large to save");
      };

  /** The source of a file's bytes. */
  interface Data {
    InputStream open() throws IOException;
  }

  /** Bytes in the heap. */
  record Bytes(byte[] array) implements Data {
    static Bytes read(Path file, long offset) throws IOException {
      try (InputStream input = new FileInputStream(file.toFile())) {
        input.skipNBytes(offset);
        return new Bytes(input.readAllBytes());
      }
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(array);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
      return Arrays.hashCode(array);
    }
  }

  /** The bytes that are in the real file system. */
  record RealData(Path file) implements Data {
    @Override
    public InputStream open() throws IOException {
      return new FileInputStream(file.toFile());
    }
  }

  /** The bytes of `prefix`, and then those of `suffix`. */
  record AppendedData(FileContent prefix, Bytes suffix) implements Data {
    @Override
    public InputStream open() throws IOException {
      return new SequenceInputStream(prefix.openData(), suffix.open());
    }
  }

  /** Reads the attributes of `path`, but not its data. */
  static FileContent read(Path path, Data data) {
    try {
      PosixFileAttributeView posixView =
          Files.getFileAttributeView(path, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
      BasicFileAttributes attributes =
          Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      Set<PosixFilePermission> permissions =
          posixView == null ? null : posixView.readAttributes().permissions();
      // The user owns every copy, so a copy's owner permission has to stand for the user's access.
      if (permissions != null && !Files.isWritable(path)) {
        permissions.remove(PosixFilePermission.OWNER_WRITE);
      }
      return new FileContent(
          FileType.of(attributes),
          data,
          attributes.size(),
          attributes.lastModifiedTime(),
          permissions,
          attributes.isSymbolicLink() ? Files.readSymbolicLink(path) : null);
    } catch (IOException missingOrInaccessible) {
      return ABSENT;
    }
  }

  FileContent withData(Data otherData, long otherSize) {
    return new FileContent(type, otherData, otherSize, modifiedTime, permissions, linkTarget);
  }

  /**
   * Creates `target`, which must not exist.
   *
   * @param withData false for a sparse file of the same size, which {@link #writeData} can fill
   */
  void copyTo(Path target, boolean withData) throws IOException {
    switch (type) {
      case FILE -> {
        try (RandomAccessFile file = new RandomAccessFile(target.toFile(), "rw")) {
          file.setLength(size);
          if (withData) {
            writeData(file);
          }
        }
      }
      case DIRECTORY -> Files.createDirectory(target);
      case LINK -> Files.createSymbolicLink(target, linkTarget);
      case SPECIAL -> throw new IOException("it is a device, a pipe or a socket");
      default -> {}
    }
    if (type == FileType.FILE || type == FileType.DIRECTORY) {
      copyAttributes(target);
    }
  }

  void copyAttributes(Path target) throws IOException {
    Files.setLastModifiedTime(target, modifiedTime);
    if (permissions != null) {
      Files.setPosixFilePermissions(target, permissions);
    }
  }

  /** Never extends `file`. It uses no channel, which an interrupt of the caller would close. */
  void writeData(RandomAccessFile file) throws IOException {
    long count = Math.min(size, file.length());
    try (InputStream input = ByteStreams.limit(openData(), count)) {
      if (input.transferTo(new FileOutputStream(file.getFD())) < count) {
        throw new IOException("another process has truncated it");
      }
    }
  }

  private InputStream openData() throws IOException {
    return size == 0 ? InputStream.nullInputStream() : ByteStreams.limit(data.open(), size);
  }
}
