package io.antigen.agent.weave.aspectj;

import io.antigen.agent.jvm.Internals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Woven classes on disk, one archive for each class, named by all that went into it. */
final class WovenCache {
  private static final String[] WEAVER = {
    "io.antigen.agent.weave.aspectj.Weaver",
    "io.antigen.agent.weave.aspectj.GeneratedNames",
    "org.aspectj.bridge.Version"
  };
  // The last entry. Without it, an archive that was cut short would read as a smaller one.
  private static final String END = "end";

  private final Path folder;

  WovenCache(Path folder) {
    this.folder = folder;
  }

  /** The classes that were woven from these inputs, by internal name. */
  Map<String, byte[]> get(Supplier<Map<String, byte[]>> weave, byte[]... inputs) {
    Path file = folder.resolve(key(inputs) + ".zip");
    try {
      return read(file);
    } catch (IOException missingOrDamaged) {
      Map<String, byte[]> classes = weave.get();
      try {
        write(file, classes);
      } catch (IOException unwritable) {
        // The next JVM weaves again.
      }
      return classes;
    }
  }

  private static String key(byte[]... inputs) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String name : WEAVER) {
        digest.update(Internals.classFile(name));
      }
      for (byte[] input : inputs) {
        digest.update(input);
      }
      return HexFormat.of().formatHex(digest.digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Map<String, byte[]> read(Path file) throws IOException {
    Map<String, byte[]> classes = new HashMap<>();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
        if (entry.getName().equals(END)) {
          return classes;
        }
        classes.put(entry.getName(), zip.readAllBytes());
      }
    }
    throw new IOException(file + " is incomplete");
  }

  private void write(Path file, Map<String, byte[]> classes) throws IOException {
    Path draft = Files.createTempFile(Files.createDirectories(folder), "woven", ".tmp");
    try {
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(draft))) {
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
          zip.putNextEntry(new ZipEntry(entry.getKey()));
          zip.write(entry.getValue());
        }
        zip.putNextEntry(new ZipEntry(END));
      }
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
