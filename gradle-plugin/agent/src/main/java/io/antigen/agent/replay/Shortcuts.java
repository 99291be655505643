package io.antigen.agent.replay;

import static java.util.stream.Collectors.toMap;

import io.antigen.agent.record.Step;
import io.antigen.agent.state.Calls;
import io.antigen.agent.state.Fingerprint;
import io.antigen.agent.state.Part;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Spares the runs of later steps that cannot see what a fault has left. Otherwise one wrong id in a
 * list that is never cleared would run the rest of the suite.
 */
final class Shortcuts {
  private final Runs runs;
  private final Memory memory;
  private final Map<Step, Map<Object, Calls>> calls = new HashMap<>();

  Shortcuts(Runs runs, Memory memory) {
    this.runs = runs;
    this.memory = memory;
  }

  /** If the step would do what it did in its control, does that to the tainted state. */
  boolean skip(Step later, Take take, Set<Root> tainted) {
    // Two roots may be one collection, which gets its elements once.
    Map<Object, Runnable> effects = new IdentityHashMap<>();
    for (Root root : tainted) {
      if (root.wholes().stream().anyMatch(later.start::has)) {
        Runnable effect =
            root instanceof Part part ? repeat(later, take, part, tainted) : append(later, root);
        if (effect == null) {
          return false;
        }
        effects.put(root.get(), effect);
      }
    }
    effects.values().forEach(Runnable::run);
    return true;
  }

  @SuppressWarnings("unchecked")
  private Runnable append(Step later, Root root) {
    List<Object> appended = runs.baseline(later).appended().get(root);
    return appended != null && root.get() instanceof List<?> list
        ? () -> ((List<Object>) list).addAll(appended)
        : null;
  }

  private Runnable repeat(Step later, Take take, Part part, Set<Root> tainted) {
    Calls made = callsOf(later, take, tainted).get(part.get());
    return made != null && made.fit() ? made::repeat : null;
  }

  /**
   * The step has just run with a fault. A root that would be as usual if its parts were is replaced
   * by those of them that differ. Only tainted state is left as it is.
   */
  void narrow(Step later, Take take, Snapshot carried, Set<Root> tainted) {
    if (tainted.stream().noneMatch(later.start::has)) {
      return;
    }
    Collection<Calls> known = callsOf(later, take, tainted).values();
    List<Part> parts =
        known.stream()
            .map(each -> each.part)
            .filter(part -> !Collections.disjoint(part.wholes(), tainted))
            .toList();
    if (parts.isEmpty()) {
      return;
    }
    Snapshot faulted = Snapshot.of(tainted);
    Map<Part, Fingerprint> contents = parts.stream().collect(toMap(part -> part, Part::content));
    later.start.restore(memory.twins);
    known.forEach(Calls::repeat);
    List<Part> differing = parts.stream().filter(part -> !part.has(contents.get(part))).toList();
    Snapshot usual = Snapshot.of(parts);
    faulted.restore(Twins.NONE);
    usual.restore(Twins.NONE);
    Set<Root> confined = new HashSet<>(Root.wholes(parts));
    confined.removeAll(runs.differences(later, take, carried));
    confined.retainAll(tainted);
    faulted.restore(Twins.NONE);
    tainted.removeAll(confined);
    // Where the replay has made a collection anew, the real run's holds only what was left in it.
    differing.stream().filter(part -> part.isIn(confined::contains)).forEach(tainted::add);
  }

  private Map<Object, Calls> callsOf(Step later, Take take, Set<Root> tainted) {
    if (!calls.containsKey(later)) {
      Snapshot faulted = Snapshot.of(tainted);
      calls.put(later, runs.spy(runs.take(later, List.of(), take.limits.timeoutMillis)));
      faulted.restore(Twins.NONE);
    }
    return calls.get(later);
  }
}
