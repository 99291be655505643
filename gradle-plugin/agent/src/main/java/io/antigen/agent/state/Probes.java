package io.antigen.agent.state;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.Methods;
import io.antigen.agent.weave.Rewrite;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes the project's classes report what the agent cannot see from outside: each use of a static
 * field, static initializers, counters, exception handlers, and each turn of a loop, so that an
 * endless one can be stopped.
 */
public final class Probes implements Rewrite {
  // Its settings are static fields, which these classes read.
  private static final Set<String> REST_ASSURED =
      Set.of("io/restassured/RestAssured", "io/restassured/builder/RequestSpecBuilder");
  private static final Set<String> COUNTERS =
      Set.of("java/util/concurrent/atomic/AtomicInteger", "java/util/concurrent/atomic/AtomicLong");
  private static final Set<String> COUNTING = Set.of("incrementAndGet", "getAndIncrement");

  public Probes() {
    Bridge.set("touches", (IntConsumer) Accesses::touch);
    Bridge.set("initializers", (IntConsumer) InitializerReads::changeDepth);
    Bridge.set("assignments", (Consumer<Object>) InitializerReads::recordAssignment);
  }

  @Override
  public boolean revisits(Class<?> loaded) {
    return Project.contains(loaded) || REST_ASSURED.contains(Type.getInternalName(loaded));
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    if (!REST_ASSURED.contains(name) && (!Project.contains(name) || isProxy(name))) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    return Methods.rewrite(
        reader,
        0,
        (access, method, descriptor, next) -> {
          if (method.equals("<clinit>")) {
            return new Initializer(next, loader);
          }
          return new MethodNode(Opcodes.ASM9, access, method, descriptor, null, null) {
            @Override
            public void visitEnd() {
              Iterator<Use> uses = Uses.in(reader.getClassName(), this).iterator();
              if (!REST_ASSURED.contains(name)) {
                Handlers.probe(this);
              }
              accept(new Body(next, loader, uses));
            }
          };
        });
  }

  private static boolean isProxy(String name) {
    return name.contains("CGLIB$")
        || name.contains("$MockitoMock$")
        || name.contains("$HibernateProxy");
  }

  private static void call(MethodVisitor code, String probe, int argument) {
    code.visitLdcInsn(argument);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, probe, "(I)V", false);
  }

  private static boolean mayBeState(String owner, String field) {
    return !StaticField.isGenerated(field) && !Frames.JDK.has(owner.replace('/', '.'));
  }

  /** A static initializer runs once, so what it does belongs to no test. */
  private static final class Initializer extends MethodVisitor {
    private final ClassLoader loader;

    Initializer(MethodVisitor next, ClassLoader loader) {
      super(Opcodes.ASM9, next);
      this.loader = loader;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      if (opcode == Opcodes.PUTSTATIC) {
        boolean reference = Type.getType(descriptor).getSort() >= Type.ARRAY;
        super.visitInsn(reference ? Opcodes.DUP : Opcodes.ACONST_NULL);
        super.visitMethodInsn(
            Opcodes.INVOKESTATIC, Bridge.NAME, "recordAssignment", "(Ljava/lang/Object;)V", false);
      }
      super.visitFieldInsn(opcode, owner, name, descriptor);
      if (opcode == Opcodes.GETSTATIC && mayBeState(owner, name)) {
        call(mv, "touch", Accesses.number(loader, owner, name, Use.READ));
      }
    }

    @Override
    public void visitCode() {
      super.visitCode();
      call(mv, "initializer", 1);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN) {
        call(mv, "initializer", -1);
      }
      super.visitInsn(opcode);
    }
  }

  private static final class Body extends MethodVisitor {
    private final ClassLoader loader;
    private final Iterator<Use> uses;
    private final Set<Label> passed = new HashSet<>();

    Body(MethodVisitor next, ClassLoader loader, Iterator<Use> uses) {
      super(Opcodes.ASM9, next);
      this.uses = uses;
      this.loader = loader;
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      Use use = opcode == Opcodes.GETSTATIC || opcode == Opcodes.PUTSTATIC ? uses.next() : null;
      boolean state = use != null && mayBeState(owner, name);
      if (state) {
        // Reading first lets the class initialize itself before its state is copied.
        super.visitFieldInsn(Opcodes.GETSTATIC, owner, name, descriptor);
        super.visitInsn(Type.getType(descriptor).getSize() == 2 ? Opcodes.POP2 : Opcodes.POP);
        call(mv, "touch", Accesses.number(loader, owner, name, use));
      }
      super.visitFieldInsn(opcode, owner, name, descriptor);
      // Any other field may be null, and the JVM's message for that has to name it still.
      if (state
          && opcode == Opcodes.GETSTATIC
          && Constants.isCollection(loader, owner, name, descriptor)) {
        String same = "(Ljava/lang/Object;)Ljava/lang/Object;";
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, "spied", same, false);
        super.visitTypeInsn(Opcodes.CHECKCAST, Type.getType(descriptor).getInternalName());
      }
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean face) {
      if (owner.equals("java/lang/System") && name.contains("Propert")) {
        call(mv, "touch", Accesses.SYSTEM_PROPERTIES);
      }
      boolean counting =
          opcode == Opcodes.INVOKEVIRTUAL && COUNTERS.contains(owner) && COUNTING.contains(name);
      if (counting) {
        super.visitInsn(Opcodes.DUP);
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, face);
      if (counting) {
        Type number = Type.getReturnType(descriptor);
        String counted = Type.getMethodDescriptor(number, Type.getType(Object.class), number);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, "counted", counted, false);
      }
    }

    @Override
    public void visitLabel(Label label) {
      passed.add(label);
      super.visitLabel(label);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
      if (passed.contains(target)) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Bridge.NAME, "loop", "()V", false);
      }
      super.visitJumpInsn(opcode, target);
    }
  }
}
