package io.antigen.agent.jvm;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Fields and methods by name, for types that the agent cannot be compiled against. */
public final class Members {
  private static final Handles GETTERS =
      new Handles((type, name, count) -> Internals.lookup().unreflectGetter(field(type, name)));
  private static final Handles SETTERS =
      new Handles((type, name, count) -> Internals.lookup().unreflectSetter(field(type, name)));
  private static final Handles METHODS =
      new Handles((type, name, count) -> Internals.lookup().unreflect(method(type, name, count)));

  private interface Finder {
    MethodHandle find(Class<?> type, String name, int count) throws ReflectiveOperationException;
  }

  /** For each class, by name, and then by the number of arguments. */
  private static final class Handles extends ClassValue<Map<String, MethodHandle[]>> {
    private static final int MAX_ARGUMENTS = 15;

    private final Finder finder;

    Handles(Finder finder) {
      this.finder = finder;
    }

    @Override
    protected Map<String, MethodHandle[]> computeValue(Class<?> type) {
      return new ConcurrentHashMap<>();
    }

    @SuppressWarnings("unchecked")
    <T> T invoke(Object target, String name, Object... arguments) {
      int count = arguments.length;
      MethodHandle[] known =
          get(target.getClass()).computeIfAbsent(name, any -> new MethodHandle[MAX_ARGUMENTS + 1]);
      try {
        if (known[count] == null) {
          MethodHandle found = finder.find(target.getClass(), name, count).asFixedArity();
          known[count] = found.asType(found.type().generic()).asSpreader(Object[].class, count);
        }
        return (T) (Object) known[count].invokeExact(target, arguments);
      } catch (Throwable thrown) {
        throw Throwables.unchecked(thrown);
      }
    }
  }

  private Members() {}

  public static <T> T get(Object target, String field) {
    return GETTERS.invoke(target, field);
  }

  public static void set(Object target, String field, Object value) {
    SETTERS.invoke(target, field, new Object[] {value});
  }

  /** Calls the one method of that name that takes so many arguments, and throws what it throws. */
  public static <T> T call(Object target, String method, Object... arguments) {
    return METHODS.invoke(target, method, arguments);
  }

  private static Field field(Class<?> type, String name) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    throw new NoSuchFieldError(type.getName() + "." + name);
  }

  private static Method method(Class<?> type, String name, int count) {
    if (type == null) {
      throw new NoSuchMethodError(name);
    }
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> method.getName().equals(name) && method.getParameterCount() == count)
        .findFirst()
        .orElseGet(() -> method(type.getSuperclass(), name, count));
  }
}
