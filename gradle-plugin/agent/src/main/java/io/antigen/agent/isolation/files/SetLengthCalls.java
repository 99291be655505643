package io.antigen.agent.isolation.files;

import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.Methods;
import io.antigen.agent.weave.Rewrite;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Reports calls of RandomAccessFile.setLength, which is native in JDK 17 and so has no hook. */
public final class SetLengthCalls implements Rewrite {
  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    if (loader == null) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    return Methods.refersTo(reader, SetLengthCalls::isSetLength)
        ? Methods.rewrite(reader, 0, (access, method, descriptor, next) -> new CallReporter(next))
        : null;
  }

  private static boolean isSetLength(String owner, String method) {
    return method.equals("setLength") && owner.equals("java/io/RandomAccessFile");
  }

  private static final class CallReporter extends MethodVisitor {
    CallReporter(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (isSetLength(owner, name)) {
        // The stack (file, length) becomes (file, length, file).
        super.visitInsn(Opcodes.DUP2_X1);
        super.visitInsn(Opcodes.POP2);
        super.visitInsn(Opcodes.DUP_X2);
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC, Bridge.NAME, "reportFileResize", "(Ljava/lang/Object;)V", false);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    }
  }
}
