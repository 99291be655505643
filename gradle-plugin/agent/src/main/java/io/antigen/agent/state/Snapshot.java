package io.antigen.agent.state;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * Some roots, each as it was when a test first touched it. Copying no more than that keeps the cost
 * to the test's own, and gives a test that runs beside others the values that it really saw.
 */
public final class Snapshot {
  private record Entry(Root root, Graph graph) {}

  private final Map<Root, Entry> entries = new ConcurrentHashMap<>();
  private final Map<Root, Use> uses = new ConcurrentHashMap<>();
  private final List<Entry> inOrder = new ArrayList<>();
  private final Map<Root, Long> uncopiedHashes = new ConcurrentHashMap<>();

  /** The roots as they are now. */
  public static Snapshot of(Collection<? extends Root> roots) {
    Snapshot snapshot = new Snapshot();
    roots.forEach(root -> snapshot.touch(root, Use.READ));
    return snapshot;
  }

  /** Their roots, and the changeable objects that those led to. */
  public static Set<Object> places(List<Snapshot> snapshots) {
    Set<Object> places = Sets.newIdentityHashSet();
    Set<Graph> graphs = new HashSet<>();
    snapshots.forEach(each -> each.forEach((root, graph) -> graphs.add(graph)));
    graphs.forEach(graph -> graph.images.forEach(image -> places.add(image.object())));
    places.removeIf(object -> !Shape.isChangeable(object));
    snapshots.forEach(each -> places.addAll(each.roots()));
    return places;
  }

  public void touch(Root root, Use use) {
    add(root, uses.containsKey(root) ? null : Graph.of(root), use);
  }

  /** The first copy and the first use count, but for a read after an append. */
  void add(Root root, Graph graph, Use use) {
    Use before = uses.get(root);
    if (before == null) {
      add(new Entry(root, graph));
      uses.putIfAbsent(root, use);
    } else if (before == Use.APPEND && use == Use.READ) {
      uses.put(root, use);
    }
  }

  private synchronized void add(Entry entry) {
    if (entries.putIfAbsent(entry.root, entry) == null) {
      inOrder.add(entry);
      hashUncopiedState(entry, Twins.NONE);
    }
  }

  /** Takes the state that cannot be restored as it is now, to compare with later. */
  public synchronized void hashUncopiedState(Twins twins) {
    uncopiedHashes.keySet().forEach(root -> hashUncopiedState(entries.get(root), twins));
  }

  private void hashUncopiedState(Entry entry, Twins twins) {
    if (!entry.graph.uncopied.isEmpty()) {
      uncopiedHashes.put(entry.root, computeHash(entry, twins));
    } else {
      uncopiedHashes.remove(entry.root);
    }
  }

  /** Hashes the state that cannot be restored again, and returns a root in which it has changed. */
  public Optional<Root> findUnrestorableChange(Twins twins) {
    if (uncopiedHashes.isEmpty()) {
      return Optional.empty();
    }
    Map<Root, Long> previous = Map.copyOf(uncopiedHashes);
    hashUncopiedState(twins);
    return previous.keySet().stream()
        .filter(root -> !previous.get(root).equals(uncopiedHashes.get(root)))
        .findFirst();
  }

  private static long computeHash(Entry entry, Twins twins) {
    return UncopiedState.computeHash(Lists.transform(entry.graph.uncopied, twins::of));
  }

  /** Adds the copied objects that have changed since. */
  public synchronized void addChangedObjects(Twins twins, Set<Object> changed) {
    inOrder.forEach(entry -> entry.graph.addChangedObjects(twins, changed));
  }

  /** Gives each root with its copied objects. Equal copies of a root have the identical list. */
  public void forEachObjectList(BiConsumer<Root, List<Object>> action) {
    forEach((root, graph) -> action.accept(root, graph.copied));
  }

  /** Adds the roots that {@code other} has read and that pass the filter. Earlier copies stay. */
  public void addReads(Snapshot other, Predicate<Root> filter) {
    other.forEach(
        (root, graph) -> {
          if (other.use(root) == Use.READ && filter.test(root)) {
            add(root, graph, Use.READ);
          }
        });
  }

  /** Takes the root, which it has, as it is now. */
  public synchronized void replaceCopy(Root root) {
    Entry entry = new Entry(root, Graph.of(root));
    inOrder.remove(entries.put(root, entry));
    inOrder.add(entry);
    hashUncopiedState(entry, Twins.NONE);
  }

  synchronized void forEach(BiConsumer<Root, Graph> action) {
    inOrder.forEach(entry -> action.accept(entry.root, entry.graph));
  }

  public boolean has(Root root) {
    return entries.containsKey(root);
  }

  /** Null if the test did not touch the root. */
  public Use use(Root root) {
    return uses.get(root);
  }

  public Set<Root> roots() {
    return new HashSet<>(entries.keySet());
  }

  /** Takes these roots, and those that were empty, as they are now. */
  public synchronized void refresh(Set<Root> roots) {
    inOrder.replaceAll(
        entry ->
            roots.contains(entry.root) || entry.graph.value == null
                ? new Entry(entry.root, Graph.of(entry.root))
                : entry);
    inOrder.forEach(entry -> entries.put(entry.root, entry));
    hashUncopiedState(Twins.NONE);
  }

  public void restore(Twins twins) {
    restore(twins, root -> true);
  }

  public synchronized void restore(Twins twins, Predicate<Root> wanted) {
    // Where two roots lead to one object, the earlier copy is the right one.
    for (int i = inOrder.size() - 1; i >= 0; i--) {
      Entry entry = inOrder.get(i);
      if (wanted.test(entry.root)) {
        entry.graph.restore(entry.root, twins);
      }
    }
  }

  /** Whether it has this root, and the root has not changed since. */
  public boolean holds(Root root) {
    return has(root) && entries.get(root).graph.holds(root, Twins.NONE);
  }

  public synchronized boolean holds(Twins twins) {
    return inOrder.stream().allMatch(entry -> entry.graph.holds(entry.root, twins));
  }

  /** For a snapshot taken after the real set-up, when the second has just ended. */
  public synchronized void pair(Twins twins) {
    inOrder.forEach(entry -> twins.pair(entry.root, entry.graph));
  }

  /**
   * For each of the wanted roots that has changed since, something to compare the change by.
   *
   * @param carried what was put in the place of this snapshot's state before the test ran
   */
  public Map<Root, Fingerprint> changes(Predicate<Root> wanted, Twins twins, Snapshot carried) {
    Map<Root, Fingerprint> changes = new HashMap<>();
    for (Entry entry : entries.values()) {
      if (wanted.test(entry.root) && !entry.graph.holds(entry.root, twins)) {
        Set<Object> old = entry.graph.objects(twins);
        carried.entries.values().forEach(each -> old.addAll(each.graph.objects(Twins.NONE)));
        changes.put(entry.root, Fingerprint.of(entry.root, old));
      }
    }
    return changes;
  }
}
