package io.antigen.agent.weave;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;

/** Puts hooks at the start and the end of methods, also in the JDK and in loaded classes. */
public final class MethodHooks implements Rewrite {
  private static final int MAJOR_VERSION = 6;

  private record Target(String signature, int hook, boolean atExit) {}

  private final Map<String, List<Target>> targets = new ConcurrentHashMap<>();

  /**
   * @param owner the internal name of the class
   * @param signatures each the start of a method's name and descriptor, as in `connect(` or
   *     `write([BII)`
   */
  public MethodHooks at(String owner, Hook hook, String... signatures) {
    return add(owner, hook, false, signatures);
  }

  /** Like {@link #at}, for code that never replaces the method. */
  public MethodHooks before(String owner, BiConsumer<Object, Object[]> code, String... signatures) {
    Hook hook =
        (self, arguments) -> {
          code.accept(self, arguments);
          return arguments;
        };
    return at(owner, hook, signatures);
  }

  public MethodHooks atExit(String owner, ExitHook hook, String... signatures) {
    return add(
        owner, (self, pair) -> hook.exit(self, (Object[]) pair[1], pair[0]), true, signatures);
  }

  /** Like {@link #atExit}, for code that leaves the result alone. */
  public MethodHooks after(String owner, BiConsumer<Object, Object[]> code, String... signatures) {
    ExitHook hook =
        (self, arguments, result) -> {
          code.accept(self, arguments);
          return result;
        };
    return atExit(owner, hook, signatures);
  }

  private MethodHooks add(String owner, Hook hook, boolean atExit, String... signatures) {
    int number = Bridge.register(hook);
    targets.putIfAbsent(owner, new CopyOnWriteArrayList<>());
    for (String signature : signatures) {
      targets.get(owner).add(new Target(signature, number, atExit));
    }
    return this;
  }

  @Override
  public Collection<String> owners() {
    return targets.keySet();
  }

  @Override
  public boolean revisits(Class<?> loaded) {
    return targets.containsKey(Type.getInternalName(loaded));
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    List<Target> wanted = targets.get(name);
    if (wanted == null) {
      return null;
    }
    ClassReader reader = new ClassReader(bytes);
    boolean framed = reader.readUnsignedShort(MAJOR_VERSION) >= Opcodes.V1_6;
    return Methods.rewrite(
        reader,
        0,
        (access, method, descriptor, next) -> {
          MethodVisitor visitor = next;
          for (Target target : wanted) {
            if (method.concat(descriptor).startsWith(target.signature)
                && (access & Opcodes.ACC_BRIDGE) == 0) {
              GeneratorAdapter code = new GeneratorAdapter(visitor, access, method, descriptor);
              visitor = new HookCalls(code, target.hook, target.atExit, framed);
            }
          }
          return visitor;
        });
  }
}
