package io.antigen.agent.state;

import com.google.common.collect.Sets;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.state.Graph.Image;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/**
 * A class is set up a second time for its replays, and so makes a second server, client or test
 * instance. Wherever recorded state names the first, its twin takes its place.
 */
public final class Twins {
  public static final Twins NONE = new Twins();

  private final Map<Object, Object> twins = new IdentityHashMap<>();
  private final Set<Object> taken = Sets.newIdentityHashSet();

  public Object of(Object real) {
    return twins.isEmpty() ? real : twins.getOrDefault(real, real);
  }

  /** Pairs what a root led to after the real set-up with what it leads to now. */
  void pair(Root root, Graph real) {
    Map<Object, Image> images = real.byObject();
    Set<Object> seen = Sets.newIdentityHashSet();
    Deque<Object[]> waiting = new ArrayDeque<>();
    waiting.add(new Object[] {real.value, root.get()});
    while (!waiting.isEmpty()) {
      Object[] pair = waiting.remove();
      Image image = images.get(pair[0]);
      if (!areAlike(pair[0], pair[1], image) || !seen.add(pair[0])) {
        continue;
      }
      if (pair[0] != pair[1] && !twins.containsKey(pair[0]) && taken.add(pair[1])) {
        twins.put(pair[0], pair[1]);
      }
      if (image != null && of(pair[0]) == pair[1]) {
        Object[] now = Shape.content(pair[1]);
        for (int i = 0; i < now.length; i++) {
          waiting.add(new Object[] {image.content()[i], now[i]});
        }
      }
    }
  }

  private static boolean areAlike(Object real, Object second, Image image) {
    if (Shape.isValue(real) || second == null || real.getClass() != second.getClass()) {
      return false;
    }
    if (real != second && (real instanceof Enum || real instanceof Class)) {
      return false;
    }
    if (image == null) {
      return true;
    }
    Object[] now = Shape.content(second);
    if (now.length != image.content().length
        || Shape.isPrimitiveArray(real) && Array.getLength(real) != Array.getLength(second)) {
      return false;
    }
    // A map's entry under another key is not the same entry.
    for (int i = 0; i < now.length && Frames.JDK.has(real.getClass()); i++) {
      if (Shape.isFinal(second, i)
          && Shape.isValue(now[i])
          && !Shape.same(now[i], image.content()[i])) {
        return false;
      }
    }
    return true;
  }
}
