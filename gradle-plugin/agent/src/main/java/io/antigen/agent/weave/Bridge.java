package io.antigen.agent.weave;

import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Throwables;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/**
 * How woven code reaches the agent: through a class in java.lang, which every class loader and
 * module can see. Appending to the boot class path would do too, but makes the JVM print a warning.
 */
public final class Bridge {
  public static final String NAME = "java/lang/AntigenBridge";

  private static final Class<?> DEFINED = define();
  private static BiFunction<?, ?, ?>[] hooks = new BiFunction<?, ?, ?>[0];

  private Bridge() {}

  /** Returns the number by which woven code calls the hook. */
  static synchronized int register(Hook hook) {
    hooks = Arrays.copyOf(hooks, hooks.length + 1);
    hooks[hooks.length - 1] = new Unchecked(hook);
    set("hooks", hooks);
    return hooks.length - 1;
  }

  /** Sets a field of {@link BridgeTemplate}'s copy. */
  public static void set(String field, Object value) {
    try {
      DEFINED.getField(field).set(null, value);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Class<?> define() {
    ClassReader template = new ClassReader(Internals.classFile(BridgeTemplate.class.getName()));
    ClassWriter copy = new ClassWriter(0);
    template.accept(
        new ClassRemapper(copy, new SimpleRemapper(Opcodes.ASM9, template.getClassName(), NAME)),
        0);
    try {
      return Internals.lookup().in(Object.class).defineClass(copy.toByteArray());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private record Unchecked(Hook hook) implements BiFunction<Object, Object[], Object> {
    @Override
    public Object apply(Object self, Object[] arguments) {
      try {
        return hook.enter(self, arguments);
      } catch (Throwable thrown) {
        throw Throwables.unchecked(thrown);
      }
    }
  }
}
