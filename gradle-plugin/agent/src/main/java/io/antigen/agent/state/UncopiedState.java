package io.antigen.agent.state;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Detects changes in state that is too large, or not safe, to copy and restore. */
final class UncopiedState {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  // To exclude smaller ones would not bring a graph under its limit.
  private static final int MIN_EXCLUDED_SIZE = 1_000;

  private static final Map<Object, Boolean> EXCLUDED = new MapMaker().weakKeys().makeMap();
  private static volatile boolean anyExcluded;

  private UncopiedState() {}

  static boolean isExcluded(Object object) {
    return anyExcluded && EXCLUDED.containsKey(object);
  }

  /** Excludes the largest collection among {@code objects} from copies. False if all are small. */
  static boolean excludeLargestCollection(Set<Object> objects) {
    Object largest = Collections.max(objects, Comparator.comparingInt(UncopiedState::getSize));
    if (getSize(largest) < MIN_EXCLUDED_SIZE) {
      return false;
    }
    EXCLUDED.put(largest, true);
    anyExcluded = true;
    return true;
  }

  /** Only the JDK's own classes are asked: a wrapper or a mock would run the user's code. */
  private static int getSize(Object object) {
    Class<?> type = object.getClass();
    if (!type.getName().startsWith("java.util.") || type.isMemberClass() || Mocks.isMock(object)) {
      return 0;
    }
    if (object instanceof Map<?, ?> map) {
      return map.size();
    }
    return object instanceof Collection<?> collection ? collection.size() : 0;
  }

  /** A hash of all the data that {@code objects} reference, comparable within this JVM. */
  static long computeHash(List<Object> objects) {
    long hash = 0;
    Set<Object> visited = Sets.newIdentityHashSet();
    Deque<Object[]> queue = new ArrayDeque<>();
    queue.add(objects.toArray());
    while (!queue.isEmpty()) {
      for (Object object : queue.remove()) {
        hash *= MULTIPLIER;
        if (Shape.isValue(object)) {
          hash += Objects.hashCode(object);
        } else if (Shape.isPrimitiveArray(object)) {
          hash += Arrays.deepHashCode(new Object[] {object});
        } else {
          hash += System.identityHashCode(object);
          if (Shape.isState(object) && visited.add(object)) {
            queue.add(
                Shape.isUncopiedState(object)
                    ? Shape.readReferences(object)
                    : Shape.content(object));
          }
        }
      }
    }
    return hash;
  }

  /** A collection's own interface is far faster than reflection on each of its nodes. */
  private static Object[] readContent(Object object) {
    if (getSize(object) == 0) {
      return Shape.isUncopiedState(object) ? Shape.readReferences(object) : Shape.content(object);
    }
    List<Object> content = new ArrayList<>();
    try {
      if (object instanceof Map<?, ?> map) {
        map.forEach((key, value) -> Collections.addAll(content, key, value));
      } else {
        ((Collection<?>) object).forEach(content::add);
      }
    } catch (ConcurrentModificationException e) {
      // Another thread is changing it, so the hash must differ.
      content.add(new Object());
    }
    return content.toArray();
  }
}
