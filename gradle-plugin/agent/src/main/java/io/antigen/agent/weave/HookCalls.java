package io.antigen.agent.weave;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Writes the call of one hook into one method. It uses no locals, so no frame has to change. */
final class HookCalls extends MethodVisitor {
  private static final String CALL = "(ILjava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";
  private static final Type OBJECT = Type.getType(Object.class);

  private final GeneratorAdapter code;
  private final int hook;
  private final boolean atExit;
  private final boolean framed;

  HookCalls(GeneratorAdapter code, int hook, boolean atExit, boolean framed) {
    super(Opcodes.ASM9, code.getDelegate());
    this.code = code;
    this.hook = hook;
    this.atExit = atExit;
    this.framed = framed;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    if (atExit) {
      return;
    }
    code.loadArgArray();
    code.dup();
    if (code.getName().equals("<init>")) {
      call(false);
      code.pop2();
      return;
    }
    call(true);
    Label proceed = new Label();
    code.dupX1();
    code.ifCmp(OBJECT, GeneratorAdapter.EQ, proceed);
    code.unbox(code.getReturnType());
    code.returnValue();
    code.mark(proceed);
    if (framed) {
      super.visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT.getInternalName()});
    }
    code.pop();
  }

  @Override
  public void visitInsn(int opcode) {
    if (atExit && opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      // The hook's array is {result, arguments}.
      code.valueOf(code.getReturnType());
      code.push(2);
      code.newArray(OBJECT);
      code.dupX1();
      code.swap();
      code.push(0);
      code.swap();
      code.arrayStore(OBJECT);
      code.dup();
      code.push(1);
      code.loadArgArray();
      code.arrayStore(OBJECT);
      call(true);
      if (opcode == Opcodes.RETURN) {
        code.pop();
      } else {
        code.unbox(code.getReturnType());
      }
    }
    super.visitInsn(opcode);
  }

  /** Replaces the array on top of the stack with the hook's answer. */
  private void call(boolean constructed) {
    code.push(hook);
    code.swap();
    if (constructed && (code.getAccess() & Opcodes.ACC_STATIC) == 0) {
      code.loadThis();
    } else {
      super.visitInsn(Opcodes.ACONST_NULL);
    }
    code.swap();
    super.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, "call", CALL, false);
  }
}
