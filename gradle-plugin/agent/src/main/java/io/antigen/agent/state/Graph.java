package io.antigen.agent.state;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a root held at one moment, and what each data object that it led to held. */
final class Graph {
  static final int MAX_OBJECTS = 50_000;

  /** One object's content. Never changed, so graphs share it. */
  record Image(Object object, Object[] content) {
    boolean isLike(Image other) {
      return object == other.object
          && IntStream.range(0, content.length)
              .allMatch(i -> Shape.same(content[i], other.content[i]));
    }
  }

  final Object value;
  final List<Image> images;

  /** State that the root led to, and that has no image. */
  final List<Object> uncopied;

  // Snapshots share a graph, so the identity of this list stands for the graph.
  final List<Object> copied;

  private Graph(Object value, List<Image> images) {
    this.value = value;
    this.images = images;
    copied = Lists.transform(images, Image::object);
    uncopied =
        images.isEmpty()
            ? Stream.of(value).filter(Shape::isState).toList()
            : images.stream()
                .flatMap(
                    image -> Stream.concat(Stream.of(image.object), Arrays.stream(image.content)))
                .filter(Shape::isUncopiedState)
                .toList();
  }

  static Graph of(Root root) {
    Graph latest = root.latest;
    if (latest != null && latest.holds(root, Twins.NONE)) {
      return latest;
    }
    Object value = root.get();
    Map<Object, Image> earlier = latest == null ? Map.of() : latest.byObject();
    Graph graph = new Graph(value, images(value, object -> image(object, earlier.get(object))));
    // Each test has parts of its own, whose copies would all be kept.
    root.latest = root instanceof Part ? null : graph;
    return graph;
  }

  private static Image image(Object object, Image earlier) {
    return earlier != null && holds(earlier, Twins.NONE)
        ? earlier
        : new Image(object, Shape.content(object));
  }

  /** For roots that hold objects of this graph, the piece of it that starts at each. */
  Map<Root, Graph> pieces(List<Root> roots) {
    Map<Object, Image> all = byObject();
    Map<Root, Graph> pieces = new HashMap<>();
    for (Root root : roots) {
      List<Image> images = images(root.get(), all::get);
      if (root.latest == null || !root.latest.has(images)) {
        root.latest = new Graph(root.get(), images);
      }
      pieces.put(root, root.latest);
    }
    return pieces;
  }

  private boolean has(List<Image> others) {
    return images.size() == others.size()
        && IntStream.range(0, images.size()).allMatch(i -> images.get(i).isLike(others.get(i)));
  }

  /** The objects whose content differs between these graphs, and all that lead to those. */
  static Set<Object> changing(Collection<Graph> graphs) {
    Map<Object, Image> last = new IdentityHashMap<>();
    Map<Object, List<Object>> holders = new IdentityHashMap<>();
    Set<Object> changing = Sets.newIdentityHashSet();
    for (Graph graph : graphs) {
      for (Image image : graph.images) {
        Image before = last.put(image.object, image);
        if (before == null) {
          Arrays.stream(image.content)
              .filter(Shape::isCopied)
              .forEach(
                  next ->
                      holders.computeIfAbsent(next, key -> new ArrayList<>()).add(image.object));
        } else if (before != image && !before.isLike(image)) {
          changing.add(image.object);
        }
      }
    }
    Deque<Object> waiting = new ArrayDeque<>(changing);
    while (!waiting.isEmpty()) {
      holders.getOrDefault(waiting.remove(), List.of()).stream()
          .filter(changing::add)
          .forEach(waiting::add);
    }
    return changing;
  }

  private static List<Image> images(Object value, Function<Object, Image> imageOf) {
    List<Image> images = new ArrayList<>();
    Set<Object> seen = Sets.newIdentityHashSet();
    Deque<Object> waiting = new ArrayDeque<>();
    if (Shape.isCopied(value) && seen.add(value)) {
      waiting.add(value);
    }
    while (!waiting.isEmpty()) {
      if (seen.size() > MAX_OBJECTS) {
        // Half a container cannot be put back.
        return UncopiedState.excludeLargestCollection(seen) ? images(value, imageOf) : List.of();
      }
      Image image = imageOf.apply(waiting.remove());
      images.add(image);
      for (Object next : image.content) {
        if (Shape.isCopied(next) && seen.add(next)) {
          waiting.add(next);
        }
      }
    }
    return images;
  }

  /** Whether the root is still as it was. */
  boolean holds(Root root, Twins twins) {
    if (!Shape.same(twins.of(value), root.get())) {
      return false;
    }
    for (Image image : images) {
      if (!holds(image, twins)) {
        return false;
      }
    }
    return true;
  }

  /** Adds each object whose content is no longer that of its image. */
  void addChangedObjects(Twins twins, Set<Object> changed) {
    for (Image image : images) {
      if (!holds(image, twins)) {
        changed.add(image.object);
      }
    }
  }

  private static boolean holds(Image image, Twins twins) {
    Object object = twins.of(image.object);
    Object[] now = Shape.content(object);
    for (int i = 0; i < now.length; i++) {
      if (!Shape.same(twins.of(image.content[i]), now[i]) && !Shape.isFinal(object, i)) {
        return false;
      }
    }
    return true;
  }

  void restore(Root root, Twins twins) {
    if (!Shape.same(twins.of(value), root.get())) {
      root.set(twins.of(value));
    }
    for (Image image : images) {
      if (!holds(image, twins)) {
        Object[] content = image.content.clone();
        for (int i = 0; i < content.length; i++) {
          content[i] = twins.of(content[i]);
        }
        for (int i = 0; i < content.length; i++) {
          Shape.put(twins.of(image.object), i, content);
        }
      }
    }
  }

  Map<Object, Image> byObject() {
    Map<Object, Image> map = new IdentityHashMap<>();
    images.forEach(image -> map.put(image.object, image));
    return map;
  }

  /** Everything that the root led to, copied or not. */
  Set<Object> objects(Twins twins) {
    Set<Object> objects = Sets.newIdentityHashSet();
    objects.add(twins.of(value));
    for (Image image : images) {
      for (Object part : image.content) {
        if (!Shape.isValue(part)) {
          objects.add(twins.of(part));
        }
      }
    }
    return objects;
  }
}
