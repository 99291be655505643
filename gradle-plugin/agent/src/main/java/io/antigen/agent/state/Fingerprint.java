package io.antigen.agent.state;

import io.antigen.agent.jvm.Names;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a test left in a root, in a form that two of its replays can be compared by.
 *
 * @param complete false if it leaves out the inside of something large that the test has made
 */
public record Fingerprint(List<Object> content, boolean complete) {
  // More than a library's value object has, and less than a response that leads to its client.
  private static final int MAX_OBJECTS_INSIDE = 500;
  // Objects that lead to the whole JVM, and hold nothing of a response.
  private static final Names MACHINERY =
      new Names(
          "groovy.lang.",
          "io.mockk.",
          "java.io.PrintStream",
          "java.lang.Module",
          "java.lang.invoke.",
          "java.lang.ref",
          "org.codehaus.groovy.",
          "org.mockito.");

  // Too large to compare, and made on first use by whichever test comes first.
  private static final ClassValue<Boolean> TOOLS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getName()
              .matches(
                  ".*(Client|Executor|Faker|Gson|Mapper|Retrofit|Server|Template)(Facade|Impl)?");
        }
      };

  /** Something that the test found in place. An earlier replay may have put its like there. */
  private record Found(Object object) {
    @Override
    public boolean equals(Object other) {
      if (!(other instanceof Found found) || object == found.object) {
        return other instanceof Found;
      }
      Fingerprint own = read(object, Set.of(), true);
      return own.complete && own.equals(read(found.object, Set.of(), true));
    }

    @Override
    public int hashCode() {
      return object.getClass().hashCode();
    }
  }

  /**
   * @param old what there was before the test
   */
  static Fingerprint of(Root root, Set<Object> old) {
    return read(root.get(), old, false);
  }

  private static Fingerprint read(Object start, Set<Object> old, boolean inside) {
    int limit = inside ? MAX_OBJECTS_INSIDE : Graph.MAX_OBJECTS;
    List<Object> content = new ArrayList<>();
    boolean complete = true;
    Map<Object, Integer> seen = new IdentityHashMap<>();
    Deque<Object[]> waiting = new ArrayDeque<>();
    waiting.add(new Object[] {start});
    while (!waiting.isEmpty()) {
      for (Object object : waiting.remove()) {
        if (Shape.isValue(object)) {
          content.add(object);
        } else if (Shape.isPrimitiveArray(object)) {
          content.add(Shape.content(object)[0]);
        } else if (object instanceof Class || object instanceof Enum && !Shape.isCopied(object)) {
          content.add(object);
        } else if (!Shape.isCopied(object) && old.contains(object)) {
          content.add(new Found(object));
        } else if (seen.putIfAbsent(object, seen.size()) != null) {
          content.add(List.of(seen.get(object)));
        } else if (seen.size() > limit || isHuge(object)) {
          // Data that is too large to compare equals nothing.
          return new Fingerprint(List.of(inside ? start.getClass() : new Object()), false);
        } else if (inside || Shape.isCopied(object)) {
          content.add(object.getClass());
          if (object.getClass() == ArrayList.class) {
            // Its capacity and its count of changes are no part of what it holds.
            content.add(((List<?>) object).size());
            waiting.add(((List<?>) object).toArray());
          } else if (!inside) {
            waiting.add(Shape.content(object));
          } else if (!isMachinery(object)) {
            waiting.add(Shape.wholeContent(object));
          }
        } else if (TOOLS.get(object.getClass())) {
          content.add(object.getClass());
        } else {
          // A new object of any kind may hold part of the response.
          Fingerprint inner = read(object, old, true);
          content.add(inner.content);
          complete &= inner.complete;
        }
      }
    }
    return new Fingerprint(content, complete);
  }

  private static boolean isHuge(Object object) {
    return object instanceof ArrayList<?> list
        ? list.size() > Graph.MAX_OBJECTS
        : object.getClass().isArray() && Array.getLength(object) > Graph.MAX_OBJECTS;
  }

  private static boolean isMachinery(Object object) {
    return MACHINERY.has(object.getClass())
        || object instanceof ClassLoader
        || object instanceof Thread;
  }
}
