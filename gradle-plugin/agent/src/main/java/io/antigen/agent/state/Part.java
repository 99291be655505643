package io.antigen.agent.state;

import com.google.common.collect.Sets;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.function.Predicate;

/**
 * A collection that only fields of the project lead to, and that shares nothing changeable with
 * other state. What a fault leaves in it can be followed apart from the roots that hold it.
 */
public final class Part extends Root {
  static final Set<Class<?>> TYPES =
      Set.of(Collection.class, List.class, Set.class, Queue.class, Deque.class, Map.class);

  /** A field that holds the collection. A static one has no holder. */
  record Slot(Object holder, Field field) {}

  final List<Slot> slots = new ArrayList<>();
  private final Set<Root> wholes = new HashSet<>();
  private final Object collection;

  private Part(Object collection) {
    this.collection = collection;
  }

  /** The parts of these roots as they are now, by their collections. */
  public static Map<Object, Part> in(Collection<Root> roots) {
    Map<Object, Part> parts = new IdentityHashMap<>();
    Set<Object> rest = Sets.newIdentityHashSet();
    roots.forEach(root -> rest.addAll(walk(root, parts)));
    Map<Object, Part> owners = new IdentityHashMap<>();
    for (Part part : List.copyOf(parts.values())) {
      Set<Object> inside = Graph.of(part).byObject().keySet();
      boolean shared = inside.isEmpty(); // It is too large to tell.
      inside.removeIf(object -> object != part.collection && !Shape.isChangeable(object));
      for (Object object : inside) {
        Part other = owners.put(object, part);
        shared |= other != null || rest.contains(object);
        if (other != null) {
          parts.remove(other.collection);
        }
      }
      if (shared) {
        parts.remove(part.collection);
      }
    }
    return parts;
  }

  /** Adds the collections that the root leads to, and returns the objects outside them. */
  private static Set<Object> walk(Root root, Map<Object, Part> parts) {
    Set<Object> seen = Sets.newIdentityHashSet();
    Deque<Object> waiting = new ArrayDeque<>();
    Visit visit =
        (holder, field, value) -> {
          if (field != null && fits(holder, field, value)) {
            Part part = parts.computeIfAbsent(value, Part::new);
            part.slots.add(new Slot(holder, field));
            part.wholes.add(root);
          } else if (Shape.isCopied(value) && seen.add(value)) {
            waiting.add(value);
          }
        };
    visit.accept(null, root instanceof StaticField named ? named.field : null, root.get());
    while (!waiting.isEmpty() && seen.size() <= Graph.MAX_OBJECTS) {
      Object holder = waiting.remove();
      Object[] content = Shape.content(holder);
      for (int i = 0; i < content.length; i++) {
        visit.accept(holder, Shape.field(holder, i), content[i]);
      }
    }
    return seen;
  }

  private interface Visit {
    void accept(Object holder, Field field, Object value);
  }

  /** Whether a proxy can stand in. Queues that may refuse an element are left out. */
  private static boolean fits(Object holder, Field field, Object value) {
    Class<?> owner = field.getDeclaringClass();
    return TYPES.contains(field.getType())
        && Project.contains(owner)
        && (holder == null || !owner.isRecord() && !owner.isHidden())
        && Shape.isCopied(value)
        && Frames.JDK.has(value.getClass())
        && !(value instanceof BlockingQueue || value instanceof PriorityQueue);
  }

  /** Whether it is to be found now in one of those of its wholes that pass the test. */
  public boolean isIn(Predicate<Root> test) {
    return wholes.stream().anyMatch(whole -> test.test(whole) && whole.leadsTo(collection));
  }

  public Fingerprint content() {
    return Fingerprint.of(this, Set.of());
  }

  public boolean has(Fingerprint content) {
    return content.complete() && content.equals(content());
  }

  @Override
  public Set<Root> wholes() {
    return wholes;
  }

  @Override
  public Object get() {
    return collection;
  }

  @Override
  public void set(Object value) {
    // It is restored in place.
  }
}
