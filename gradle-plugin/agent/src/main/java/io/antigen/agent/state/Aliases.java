package io.antigen.agent.state;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;

import io.antigen.agent.state.Graph.Image;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tests may reach one object through different roots, as when each class keeps a singleton in a
 * field of its own. Such an object becomes a root too, which all those tests have in common.
 */
public final class Aliases {
  /** A snapshot has this copy of the root. */
  private record Way(Snapshot snapshot, Root root, Graph graph) {}

  private final List<Way> ways = new ArrayList<>();
  private final Map<Graph, List<Way>> byGraph = new HashMap<>();

  /** Adds a test's start, as far as the test depends on it. */
  public void add(Snapshot start, Predicate<Root> dependedOn) {
    start.forEach(
        (root, graph) -> {
          if (dependedOn.test(root)) {
            Way way = new Way(start, root, graph);
            ways.add(way);
            byGraph.computeIfAbsent(graph, key -> new ArrayList<>()).add(way);
          }
        });
  }

  /** Adds the new roots to the snapshots. Returns each with the others that lead to its object. */
  public Map<Root, Set<Root>> link() {
    Map<Object, Set<Root>> holders = holders();
    Map<Root, Set<Root>> linked = new HashMap<>();
    Map<Graph, List<Root>> inside = new HashMap<>();
    shared(holders)
        .forEach(
            (object, graphs) -> {
              if (!haveOneRoot(graphs)) {
                Root root = Root.holding(object);
                linked.put(root, holders.get(object));
                graphs.forEach(
                    graph -> inside.computeIfAbsent(graph, key -> new ArrayList<>()).add(root));
              }
            });
    Map<Graph, Map<Root, Graph>> pieces = new HashMap<>();
    for (Way way : ways) {
      if (inside.containsKey(way.graph)) {
        pieces
            .computeIfAbsent(way.graph, graph -> graph.pieces(inside.get(graph)))
            .forEach((root, piece) -> way.snapshot.add(root, piece, way.snapshot.use(way.root)));
      }
    }
    return linked;
  }

  /** The roots that ever led to each object. Objects with one root share their set. */
  private Map<Object, Set<Root>> holders() {
    Map<Object, Set<Root>> holders = new IdentityHashMap<>();
    for (Graph graph : byGraph.keySet()) {
      Root root = rootOf(graph);
      Set<Root> own = Set.of(root);
      for (Image image : graph.images) {
        Set<Root> known = holders.putIfAbsent(image.object(), own);
        if (known != null && !known.contains(root)) {
          Set<Root> more = known.size() == 1 ? new HashSet<>(known) : known;
          more.add(root);
          holders.put(image.object(), more);
        }
      }
    }
    return holders;
  }

  /** The objects that more roots lead to than to what holds them, and the graphs where they do. */
  private Map<Object, Set<Graph>> shared(Map<Object, Set<Root>> holders) {
    // There may be thousands that no test changes. Only those that are a root's value count.
    Set<Object> wanted = Graph.changing(byGraph.keySet());
    byGraph.keySet().forEach(graph -> wanted.add(graph.value));
    wanted.removeIf(object -> holders.getOrDefault(object, Set.of()).size() < 2);
    Map<Object, Set<Graph>> shared = new IdentityHashMap<>();
    for (Graph graph : wanted.isEmpty() ? Set.<Graph>of() : byGraph.keySet()) {
      List<Object> tops = new ArrayList<>();
      if (wanted.contains(graph.value) && !graph.images.isEmpty()) {
        tops.add(graph.value);
      }
      for (Image image : graph.images) {
        for (Object next : image.content()) {
          if (wanted.contains(next)
              && holders.get(next).size() > holders.get(image.object()).size()) {
            tops.add(next);
          }
        }
      }
      tops.forEach(top -> shared.computeIfAbsent(top, key -> new HashSet<>()).add(graph));
    }
    return shared;
  }

  /** Whether all the tests that have any of these graphs have one of the same root. */
  private boolean haveOneRoot(Collection<Graph> graphs) {
    long tests =
        graphs.stream()
            .flatMap(graph -> byGraph.get(graph).stream())
            .map(Way::snapshot)
            .distinct()
            .count();
    return graphs.stream()
        .collect(groupingBy(this::rootOf, summingInt(graph -> byGraph.get(graph).size())))
        .containsValue((int) tests);
  }

  private Root rootOf(Graph graph) {
    return byGraph.get(graph).get(0).root;
  }
}
