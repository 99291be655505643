package io.antigen.agent.state;

import io.antigen.agent.jvm.Throwables;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one run asks of a collection, and what it adds. Any run from the same start does just the
 * same, whatever else the collection holds, if those questions get the same answers.
 */
public final class Calls implements InvocationHandler {
  private static final Set<String> ADDING =
      Set.of("add", "addFirst", "addLast", "offer", "push", "put", "putIfAbsent");
  private static final Set<String> BY_KEY =
      Set.of("contains", "containsKey", "get", "getOrDefault");
  private static final Set<String> BY_SIZE = Set.of("isEmpty", "size");

  private record Addition(Method method, Object[] arguments) {}

  public final Part part;
  private final List<Addition> additions = new ArrayList<>();
  private final List<Object> keys = new ArrayList<>();
  private boolean sized;
  private boolean unknown;
  private Snapshot added;
  private List<Object> answers;

  Calls(Part part) {
    this.part = part;
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] arguments) {
    note(method, arguments);
    return call(method, arguments);
  }

  private synchronized void note(Method method, Object[] arguments) {
    String name = method.getName();
    boolean byIndex = arguments != null && method.getParameterTypes()[0] == int.class;
    if (BY_SIZE.contains(name)) {
      sized = true;
    } else if (byIndex || !ADDING.contains(name) && !BY_KEY.contains(name)) {
      unknown = true;
    } else {
      if (BY_KEY.contains(name) || part.get() instanceof Map || part.get() instanceof Set) {
        keys.add(arguments[0]);
      }
      if (ADDING.contains(name)) {
        additions.add(new Addition(method, arguments));
      }
    }
  }

  /** The run has ended. Later ones may change the objects that it added. */
  void ended() {
    added = Snapshot.of(additions.stream().map(each -> Root.holding(each.arguments)).toList());
  }

  /** Given the collection as the run found it, returns whether these calls tell all that it did. */
  boolean settle() {
    unknown |= !keys.stream().allMatch(key -> Shape.isValue(key) || key instanceof Enum);
    answers = unknown ? null : answers();
    return answers != null;
  }

  /** Whether the collection, as it is now, gives the answers that the run got. */
  public boolean fit() {
    return answers.equals(answers());
  }

  /** Adds to the collection what the run added. */
  public void repeat() {
    added.restore(Twins.NONE);
    additions.forEach(each -> call(each.method, each.arguments));
  }

  /** Null if one is an object, inside which the run may have read anything. */
  private List<Object> answers() {
    Map<?, ?> map = part.get() instanceof Map<?, ?> held ? held : null;
    Collection<?> elements = map == null ? (Collection<?>) part.get() : map.keySet();
    List<Object> found = new ArrayList<>(Arrays.asList(sized ? elements.size() : null));
    try {
      for (Object key : keys) {
        found.add(elements.contains(key));
        found.add(map == null ? null : map.get(key));
      }
    } catch (RuntimeException incomparable) {
      return null;
    }
    return found.stream().allMatch(Shape::isValue) ? found : null;
  }

  private Object call(Method method, Object[] arguments) {
    try {
      return method.invoke(part.get(), arguments);
    } catch (InvocationTargetException e) {
      unknown = true;
      throw Throwables.unchecked(e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
