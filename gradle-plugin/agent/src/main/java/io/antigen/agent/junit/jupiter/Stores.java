package io.antigen.agent.junit.jupiter;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Use;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;

/** What the project's extensions keep in the store of a class or of the engine is shared state. */
final class Stores {
  private static final Names CONTEXT =
      new Names("org.junit.jupiter.engine.descriptor.AbstractExtensionContext");

  private final Map<String, ExtensionContext> open = new ConcurrentHashMap<>();
  private final Map<List<Object>, Root> entries = new ConcurrentHashMap<>();

  void opened(ExtensionContext context) {
    open.put(id(context), context);
  }

  void closed(ExtensionContext context) {
    open.remove(id(context));
  }

  void forgetAll() {
    open.clear();
  }

  Store watch(ExtensionContext context, Namespace namespace, Store store) {
    if (context.getTestMethod().isPresent()
        || isJUnits(namespace)
        || !Frames.calledBy(Project::contains, CONTEXT)) {
      return store;
    }
    opened(context);
    String id = id(context);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              Scope scope = Scopes.current();
              if (scope != null
                  && method.getDeclaringClass() == Store.class
                  && arguments[0] != null) {
                Root root =
                    entries.computeIfAbsent(
                        Arrays.asList(id, namespace, arguments[0]),
                        key -> new Entry(id, namespace, arguments[0]));
                scope.touch(root, method.getName().equals("put") ? Use.OVERWRITE : Use.READ);
              }
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  // JUnit's own extensions ask in every replay, and a look at the stack is slow.
  private static boolean isJUnits(Namespace namespace) {
    return Members.<List<?>>get(namespace, "parts").get(0) instanceof Class<?> owner
        && owner.getName().startsWith("org.junit.");
  }

  // A suite puts its own segments in front.
  private static String id(ExtensionContext context) {
    return context.getUniqueId().substring(context.getUniqueId().lastIndexOf("[engine:"));
  }

  private final class Entry extends Root {
    private final String context;
    private final Namespace namespace;
    private final Object key;

    Entry(String context, Namespace namespace, Object key) {
      this.context = context;
      this.namespace = namespace;
      this.key = key;
    }

    @Override
    public Object get() {
      return open.containsKey(context) ? store().get(key) : null;
    }

    @Override
    public void set(Object value) {
      // JUnit closes a resource with its store, so each run has to make its own.
      if (!open.containsKey(context) || isResource(value) || isResource(get())) {
        return;
      }
      if (value == null) {
        store().remove(key);
      } else {
        store().put(key, value);
      }
    }

    private Store store() {
      return open.get(context).getStore(namespace);
    }

    private static boolean isResource(Object value) {
      return value instanceof AutoCloseable || value instanceof Store.CloseableResource;
    }
  }
}
