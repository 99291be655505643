package io.antigen.agent.jvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;

/** Access to the JDK's private parts, for the agent alone. */
public final class Internals {
  private static Instrumentation instrumentation;

  private Internals() {}

  public static void use(Instrumentation given) {
    instrumentation = given;
  }

  public static Instrumentation instrumentation() {
    return instrumentation;
  }

  /** A lookup that may reach any member of any class. */
  public static MethodHandles.Lookup lookup() {
    return Trusted.LOOKUP;
  }

  /** Makes any field readable, and writable unless it is final. */
  public static Field open(Field field) {
    Trusted.OVERRIDE.set(field, true);
    return field;
  }

  public static boolean isInitialized(Class<?> type) {
    boolean waiting = Members.call(Trusted.UNSAFE, "shouldBeInitialized", type);
    return !waiting;
  }

  /** From JDK 24 on, protobuf's use of sun.misc.Unsafe would print a warning into the build. */
  public static void silenceUnsafeWarning() {
    try {
      lookup()
          .findStaticVarHandle(
              Class.forName("sun.misc.Unsafe"), "memoryAccessWarned", boolean.class)
          .setVolatile(true);
    } catch (ReflectiveOperationException expected) {
      // This JDK has no such warning.
    }
  }

  /** The bytes of one of the agent's own classes. */
  public static byte[] classFile(String name) {
    try (InputStream in =
        Internals.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Trusted extends ClassLoader {
    static final MethodHandles.Lookup LOOKUP = new Trusted().open();
    static final VarHandle OVERRIDE;
    static final Object UNSAFE;

    static {
      try {
        OVERRIDE = LOOKUP.findVarHandle(AccessibleObject.class, "override", boolean.class);
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        UNSAFE = LOOKUP.findStaticVarHandle(unsafe, "theUnsafe", unsafe).get();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    // The agent shares its module with the tests. Opening the JDK to a module of its own leaves
    // the tests with the access that they have without Antigen.
    private MethodHandles.Lookup open() {
      byte[] bytes = classFile(Internals.class.getName() + "$Key");
      Class<?> key = defineClass(null, bytes, 0, bytes.length);
      instrumentation.redefineModule(
          Object.class.getModule(),
          Set.of(),
          Map.of(),
          Map.of("java.lang.invoke", Set.of(key.getModule())),
          Set.of(),
          Map.of());
      try {
        return (MethodHandles.Lookup) ((Callable<?>) key.getConstructor().newInstance()).call();
      } catch (Exception e) {
        throw new IllegalStateException("This JVM does not let the agent in", e);
      }
    }
  }

  /** Runs in the module that the JDK is opened to. */
  public static final class Key implements Callable<Object> {
    @Override
    public Object call() throws ReflectiveOperationException {
      Field field = MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP");
      field.setAccessible(true);
      return field.get(null);
    }
  }
}
