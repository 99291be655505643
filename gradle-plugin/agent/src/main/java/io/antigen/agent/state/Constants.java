package io.antigen.agent.state;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/** Tells from class files, so that no class is loaded, which static fields are final. */
final class Constants {
  private static final Map<String, Boolean> KNOWN = new ConcurrentHashMap<>();

  private Constants() {}

  /**
   * Whether the field may be a final one that holds a {@link Part}. Whether its class is the
   * project's is not known until that is loaded.
   */
  static boolean isCollection(ClassLoader loader, String owner, String field, String descriptor) {
    if (Part.TYPES.stream().noneMatch(type -> Type.getDescriptor(type).equals(descriptor))) {
      return false;
    }
    String key = owner + "." + field;
    // Reading may load classes, and so come back here.
    if (!KNOWN.containsKey(key)) {
      KNOWN.put(key, mayBeFinal(loader, owner, field));
    }
    return KNOWN.get(key);
  }

  /** A field that no superclass has is an interface's. */
  private static boolean mayBeFinal(ClassLoader loader, String owner, String name) {
    ClassNode type = new ClassNode();
    try (InputStream file = loader.getResourceAsStream(owner + ".class")) {
      if (file == null) {
        return true;
      }
      new ClassReader(file).accept(type, ClassReader.SKIP_CODE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (FieldNode field : type.fields) {
      if (field.name.equals(name)) {
        return (field.access & Opcodes.ACC_FINAL) != 0;
      }
    }
    return type.superName.startsWith("java/") || mayBeFinal(loader, type.superName, name);
  }
}
