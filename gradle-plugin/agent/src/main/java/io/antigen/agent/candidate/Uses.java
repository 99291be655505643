package io.antigen.agent.candidate;

import io.antigen.protocol.Use;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Lists what a class refers to. Unlike its source, bytecode has one spelling for each name. */
final class Uses extends ClassVisitor {
  private final Map<List<String>, Use> found = new LinkedHashMap<>();
  private final String file;
  private int line;

  private Uses(String file) {
    super(Opcodes.ASM9);
    this.file = file;
  }

  static Collection<Use> in(byte[] code, String file) {
    // The format has not changed in what is read here, so a JDK newer than ASM need not stop it.
    code[6] = 0;
    code[7] = Opcodes.V17;
    Uses uses = new Uses(file);
    new ClassReader(code).accept(uses, ClassReader.SKIP_FRAMES);
    return uses.found.values();
  }

  private void add(String owner, String name) {
    found.computeIfAbsent(
        List.of(owner, name),
        key ->
            Use.newBuilder()
                .setFile(file)
                .setLine(line)
                .setOwner(owner.replace('/', '.'))
                .setName(name)
                .build());
  }

  private void addConstant(Object value) {
    if (value instanceof String text) {
      add("", text);
    } else if (value instanceof Handle handle) {
      add(handle.getOwner(), handle.getName());
    }
  }

  @Override
  public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
    add(Type.getType(descriptor).getInternalName(), "");
    return null;
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String descriptor, String signature, Object value) {
    addConstant(value);
    return null;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    line = 0;
    return new Code();
  }

  private final class Code extends MethodVisitor {
    Code() {
      super(Opcodes.ASM9);
    }

    @Override
    public AnnotationVisitor visitAnnotation(String descriptor, boolean visible) {
      return Uses.this.visitAnnotation(descriptor, visible);
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      line = number;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      add(owner, name);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      add(owner, name);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      for (Object argument : arguments) {
        addConstant(argument);
      }
    }

    @Override
    public void visitLdcInsn(Object value) {
      addConstant(value);
    }
  }
}
