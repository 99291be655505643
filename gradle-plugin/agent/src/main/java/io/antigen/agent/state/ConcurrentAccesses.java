package io.antigen.agent.state;

import com.google.common.collect.MapMaker;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One test's accesses to roots that parallel tests change too. It finds out which test changed a
 * root by comparing the root whenever another test than the last one accesses it.
 */
public final class ConcurrentAccesses {
  /** What other tests did to a root since this test last accessed it. */
  public enum Change {
    NONE,
    /** A test that started later changed it, and this test had not accessed it yet. */
    BEFORE_FIRST_ACCESS,
    /** It changed after this test read it, and this test had not changed it. */
    AFTER_READ,
    /** It changed after this test changed it. No single starting state reproduces that. */
    AFTER_WRITE
  }

  private static final class History {
    private ConcurrentAccesses lastAccessor;
    private ConcurrentAccesses lastWriter;
    private Graph graph;
  }

  private static final int UNTHROTTLED_COMPARISONS = 16;
  private static final Map<Root, History> HISTORIES = new MapMaker().weakKeys().makeMap();

  private final Map<Root, Graph> lastSeen = new ConcurrentHashMap<>();
  private final Map<Root, Long> switchCounts = new ConcurrentHashMap<>();
  private final Set<Root> written = ConcurrentHashMap.newKeySet();
  private final Set<Root> readByOthers = ConcurrentHashMap.newKeySet();
  private volatile int orderIndex;

  /** {@code orderIndex} orders the test among the others. */
  public void setOrderIndex(int orderIndex) {
    this.orderIndex = orderIndex;
  }

  /** The roots that this test changed and another has read since. */
  public Set<Root> getRootsReadByOthers() {
    return Set.copyOf(readByOthers);
  }

  public Change recordAccess(Root root, Use use) {
    History history = HISTORIES.computeIfAbsent(root, key -> new History());
    synchronized (history) {
      if (history.lastAccessor == this || !isComparisonDue(root)) {
        return Change.NONE;
      }
      Graph graph = Graph.of(root);
      if (history.lastAccessor != null && graph != history.graph) {
        history.lastWriter = history.lastAccessor;
        history.lastWriter.written.add(root);
        history.lastWriter.lastSeen.put(root, graph);
      }
      history.lastAccessor = this;
      history.graph = graph;
      Graph previous = lastSeen.put(root, graph);
      if (history.lastWriter == null || history.lastWriter == this || previous == graph) {
        return Change.NONE;
      }
      if (use == Use.READ) {
        history.lastWriter.readByOthers.add(root);
      }
      if (previous == null) {
        return history.lastWriter.orderIndex > orderIndex
            ? Change.BEFORE_FIRST_ACCESS
            : Change.NONE;
      }
      return written.contains(root) ? Change.AFTER_WRITE : Change.AFTER_READ;
    }
  }

  /** Tests that loop over one large root would otherwise compare it in each iteration. */
  private boolean isComparisonDue(Root root) {
    long count = switchCounts.merge(root, 1L, Long::sum);
    return count <= UNTHROTTLED_COMPARISONS || Long.bitCount(count) == 1;
  }
}
