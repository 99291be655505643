package io.antigen.agent.weave;

import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What the rewrites that change the code of methods have in common. */
public final class Methods {
  private static final int CLASS_REFERENCE = 7;
  private static final int METHOD_REFERENCE = 10;
  private static final int INTERFACE_METHOD_REFERENCE = 11;

  /** Gives the visitor that passes one method's code on to `next`. */
  public interface Change {
    MethodVisitor of(int access, String name, String descriptor, MethodVisitor next);
  }

  private Methods() {}

  /**
   * @param options those of {@link ClassReader#accept}
   */
  public static byte[] rewrite(ClassReader reader, int options, Change change) {
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String generic, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, descriptor, generic, thrown);
            return change.of(access, name, descriptor, next);
          }
        },
        options);
    return writer.toByteArray();
  }

  /** Whether the constant pool has a class whose internal name matches. */
  public static boolean refersToClass(ClassReader reader, Predicate<String> filter) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      if (item > 0
          && reader.readByte(item - 1) == CLASS_REFERENCE
          && filter.test(reader.readUTF8(item, buffer))) {
        return true;
      }
    }
    return false;
  }

  /** Whether it has a `try` with resources, or Kotlin's `use`. */
  public static boolean hasResources(MethodNode method) {
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(
            each ->
                each instanceof MethodInsnNode call
                    && (call.name.equals("addSuppressed") || call.name.equals("closeFinally")));
  }

  /**
   * Whether the class names a method of such an owner and name. It reads no code, so it is quick.
   */
  public static boolean refersTo(ClassReader reader, BiPredicate<String, String> wanted) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int item = reader.getItem(i);
      int tag = item > 0 ? reader.readByte(item - 1) : 0;
      if (tag == METHOD_REFERENCE || tag == INTERFACE_METHOD_REFERENCE) {
        String name = reader.readUTF8(reader.getItem(reader.readUnsignedShort(item + 2)), buffer);
        if (wanted.test(reader.readClass(item, buffer), name)) {
          return true;
        }
      }
    }
    return false;
  }
}
