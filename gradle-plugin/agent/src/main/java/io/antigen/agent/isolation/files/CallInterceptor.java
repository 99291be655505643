package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.io.File;
import java.io.FileInputStream;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.nio.file.InvalidPathException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.objectweb.asm.Type;

/** Hooks JDK methods that take a path. If the path is redirected, it calls the method again. */
final class CallInterceptor {
  private final FileRouter router;
  private final MethodHooks hooks;
  private final Map<Class<?>, Method[]> declaredMethods = new HashMap<>();

  CallInterceptor(FileRouter router, MethodHooks hooks) {
    this.router = router;
    this.hooks = hooks;
  }

  /** Hooks every overload. A class or a method that this JDK lacks is skipped. */
  void intercept(String className, Consumer<PathCall> routing, String... methodNames) {
    Class<?> owner = Class.forName(Object.class.getModule(), className);
    if (owner == null) {
      return;
    }
    List<String> names = List.of(methodNames);
    for (Method method : declaredMethods.computeIfAbsent(owner, Class::getDeclaredMethods)) {
      if (names.contains(method.getName())) {
        hooks.at(
            Type.getInternalName(owner),
            new RoutingHook(method, routing),
            method.getName() + Type.getMethodDescriptor(method));
      }
    }
  }

  private final class RoutingHook implements Hook {
    private final Method method;
    private final Consumer<PathCall> routing;
    private final boolean isUsedByClassLoaders;
    private volatile MethodHandle handle;

    RoutingHook(Method method, Consumer<PathCall> routing) {
      this.method = method;
      this.routing = routing;
      isUsedByClassLoaders =
          method.getDeclaringClass() == FileInputStream.class
              || List.of("exists", "length", "isDirectory").contains(method.getName())
                  && method.getDeclaringClass() == File.class;
    }

    @Override
    public Object enter(Object receiver, Object[] arguments) throws Throwable {
      if (isUsedByClassLoaders && router.isUnchangedClassFile(getName(receiver, arguments))
          || router.setBypassed(true)) {
        return arguments;
      }
      try {
        PathCall call = new PathCall(router, receiver, arguments);
        routing.accept(call);
        if (!call.isRedirected()) {
          return arguments;
        }
        if (handle == null) {
          handle = Internals.lookup().unreflect(method);
        }
        return call.invokeRedirected(handle);
      } catch (InvalidPathException e) {
        if (Guard.applies()) {
          Guard.forbid("use a file whose name the JVM's locale cannot encode");
        }
        return arguments;
      } finally {
        router.setBypassed(false);
      }
    }

    private static String getName(Object receiver, Object[] arguments) {
      return receiver instanceof File file ? file.getPath() : (String) arguments[0];
    }
  }
}
