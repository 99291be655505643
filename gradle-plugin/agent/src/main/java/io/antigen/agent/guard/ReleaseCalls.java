package io.antigen.agent.guard;

import io.antigen.agent.jvm.Project;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.Methods;
import io.antigen.agent.weave.Rewrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Makes the project's code ask {@link Releases} before it closes or stops something. */
public final class ReleaseCalls implements Rewrite {
  private static final Set<String> NAMES =
      Set.of(
          "awaitTermination",
          "cancel",
          "close",
          "deleteAll",
          "deleteAllInBatch",
          "destroy",
          "dispose",
          "isTerminated",
          "quit",
          "shutdown",
          "shutdownGracefully",
          "shutdownNow",
          "shutdownServer",
          "stop");

  public ReleaseCalls() {
    Releases.listen();
  }

  @Override
  public boolean revisits(Class<?> loaded) {
    return Project.contains(loaded);
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    ClassReader reader = Project.contains(name) ? new ClassReader(bytes) : null;
    if (reader == null || !Methods.refersTo(reader, (owner, method) -> NAMES.contains(method))) {
      return null;
    }
    return Methods.rewrite(
        reader,
        ClassReader.EXPAND_FRAMES,
        (access, method, descriptor, next) ->
            new MethodNode(Opcodes.ASM9, access, method, descriptor, null, null) {
              @Override
              public void visitEnd() {
                String owner = reader.getClassName();
                accept(new Skips(new AnalyzerAdapter(owner, access, name, desc, next), this));
              }
            });
  }

  private static final class Skips extends MethodVisitor {
    private final AnalyzerAdapter types;
    private final int firstFreeSlot;
    private final boolean hasResources;
    private final Iterator<AbstractInsnNode> calls;

    Skips(AnalyzerAdapter types, MethodNode method) {
      super(Opcodes.ASM9, types);
      this.types = types;
      firstFreeSlot = method.maxLocals;
      hasResources = Methods.hasResources(method);
      calls =
          Arrays.stream(method.instructions.toArray())
              .filter(MethodInsnNode.class::isInstance)
              .iterator();
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean face) {
      boolean onObject = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
      boolean onVariable = calls.next().getPrevious() instanceof VarInsnNode;
      Type result = Type.getReturnType(descriptor);
      if (!onObject
          || !NAMES.contains(name)
          // What a `try` has borrowed, such as a pooled connection, has to go back.
          || hasResources && onVariable && name.equals("close")
          || result.getSize() == 2
          || result.getSort() == Type.FLOAT
          || types.stack == null) {
        super.visitMethodInsn(opcode, owner, name, descriptor, face);
        return;
      }
      Type[] arguments = Type.getArgumentTypes(descriptor);
      Label call = new Label();
      Label done = new Label();
      for (int i = arguments.length - 1; i >= 0; i--) {
        move(Opcodes.ISTORE, arguments, i);
      }
      super.visitInsn(Opcodes.DUP);
      super.visitLdcInsn(name);
      ask("spares", "(Ljava/lang/Object;Ljava/lang/String;)Z");
      super.visitJumpInsn(Opcodes.IFEQ, call);
      Object[] locals = frame(types.locals);
      Object[] stack = frame(types.stack);
      super.visitInsn(Opcodes.POP);
      if (result.getSort() != Type.VOID) {
        super.visitInsn(result.getSort() < Type.ARRAY ? Opcodes.ICONST_1 : Opcodes.ACONST_NULL);
      }
      super.visitJumpInsn(Opcodes.GOTO, done);
      mark(call, locals, stack);
      for (int i = 0; i < arguments.length; i++) {
        move(Opcodes.ILOAD, arguments, i);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, face);
      mark(done, locals, frame(types.stack));
      // The next instruction may have a frame of its own.
      super.visitInsn(Opcodes.NOP);
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, arguments);
      if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory")
          && arguments[1] instanceof Handle method
          && NAMES.contains(method.getName())) {
        super.visitLdcInsn(method.getOwner());
        ask("refersToRelease", "(Ljava/lang/String;)V");
      }
    }

    /** The arguments lie on top of the receiver, so they wait in variables, two slots to each. */
    private void move(int opcode, Type[] arguments, int index) {
      super.visitVarInsn(arguments[index].getOpcode(opcode), firstFreeSlot + 2 * index);
    }

    private void ask(String probe, String descriptor) {
      super.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, probe, descriptor, false);
    }

    private void mark(Label label, Object[] locals, Object[] stack) {
      super.visitLabel(label);
      super.visitFrame(Opcodes.F_NEW, locals.length, locals, stack.length, stack);
    }

    /** A long or a double has two slots, but one entry in a frame. */
    private static Object[] frame(List<Object> slots) {
      List<Object> entries = new ArrayList<>();
      int slot = 0;
      while (slot < slots.size()) {
        Object type = slots.get(slot);
        entries.add(type);
        slot += type == Opcodes.LONG || type == Opcodes.DOUBLE ? 2 : 1;
      }
      return entries.toArray();
    }
  }
}
