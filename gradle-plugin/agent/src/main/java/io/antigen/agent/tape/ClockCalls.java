package io.antigen.agent.tape;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.weave.Bridge;
import io.antigen.agent.weave.Methods;
import io.antigen.agent.weave.Rewrite;
import java.util.Collection;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The clocks and Thread.sleep are native and take no hook, so their callers are redirected. */
public final class ClockCalls implements Rewrite {

  private static final String GROOVY_SLEEP =
      "org/codehaus/groovy/runtime/DefaultGroovyStaticMethods";
  private static final Set<String> JDK_CALLERS =
      Set.of(
          "java/time/Clock$SystemClock",
          "java/time/Clock$SystemInstantSource",
          "java/util/Date",
          "java/util/GregorianCalendar",
          "java/util/concurrent/TimeUnit",
          "sun/util/locale/provider/CalendarProviderImpl");

  @Override
  public Collection<String> owners() {
    return JDK_CALLERS;
  }

  @Override
  public boolean revisits(Class<?> loaded) {
    return JDK_CALLERS.contains(Type.getInternalName(loaded));
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    boolean jdk = JDK_CALLERS.contains(name);
    if (!jdk && !isTaped(loader, name)) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    if (!Methods.refersTo(
        reader, (owner, method) -> isRedirected(owner, method) || makesDate(owner, method))) {
      return null;
    }
    return Methods.rewrite(
        reader,
        0,
        (access, method, descriptor, next) ->
            new Redirect(next, jdk ? 0 : name.concat(method).concat(descriptor).hashCode() | 1));
  }

  private static boolean isTaped(ClassLoader loader, String name) {
    if (loader == null) {
      return false;
    }
    String dotted = name.replace('/', '.');
    return Project.contains(name)
        || name.equals(GROOVY_SLEEP)
        || !Frames.JDK.has(dotted) && !Site.UNTAPED.has(dotted);
  }

  private static boolean isRedirected(String owner, String method) {
    return owner.equals("java/lang/System")
        ? method.equals("currentTimeMillis") || method.equals("nanoTime")
        : owner.equals("java/lang/Thread") && method.equals("sleep");
  }

  private static boolean makesDate(String owner, String method) {
    return owner.equals("java/util/Date") && method.equals("<init>");
  }

  private static final class Redirect extends MethodVisitor {
    private int site;

    /** With a site of 0, the calls are told apart by the stack. */
    Redirect(MethodVisitor next, int site) {
      super(Opcodes.ASM9, next);
      this.site = site;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean face) {
      if (site != 0 && makesDate(owner, name) && descriptor.equals("()V")) {
        // Inside Date, only a walk of the stack could tell the site.
        visitMethodInsn(
            Opcodes.INVOKESTATIC, "java/lang/System", "currentTimeMillis", "()J", false);
        super.visitMethodInsn(opcode, owner, name, "(J)V", face);
      } else if (!isRedirected(owner, name)) {
        super.visitMethodInsn(opcode, owner, name, descriptor, face);
      } else if (site == 0 || name.equals("sleep")) {
        super.visitMethodInsn(opcode, Bridge.NAME, name, descriptor, false);
      } else {
        site += 2;
        super.visitLdcInsn(site);
        super.visitMethodInsn(opcode, Bridge.NAME, name, "(I)J", false);
      }
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      Object[] redirected = arguments.clone();
      for (int i = 0; i < redirected.length; i++) {
        if (redirected[i] instanceof Handle handle
            && isRedirected(handle.getOwner(), handle.getName())) {
          redirected[i] =
              new Handle(handle.getTag(), Bridge.NAME, handle.getName(), handle.getDesc(), false);
        }
      }
      super.visitInvokeDynamicInsn(name, descriptor, bootstrap, redirected);
    }
  }
}
