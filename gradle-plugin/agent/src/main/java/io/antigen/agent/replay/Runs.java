package io.antigen.agent.replay;

import com.google.common.collect.Sets;
import io.antigen.agent.isolation.files.FileChanges;
import io.antigen.agent.isolation.files.FileIsolation;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.record.Step;
import io.antigen.agent.state.Calls;
import io.antigen.agent.state.Fingerprint;
import io.antigen.agent.state.Mocks;
import io.antigen.agent.state.Part;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Spies;
import io.antigen.agent.state.Twins;
import io.antigen.agent.state.Use;
import io.antigen.protocol.Patch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;

/** Runs units, and tells how the state that they leave differs from what their controls left. */
final class Runs {
  static final Snapshot NOTHING = new Snapshot();

  /**
   * What a step's first control did.
   *
   * @param appended what it added to each list that it only adds to
   */
  record Baseline(
      boolean passed,
      Map<Root, Fingerprint> changes,
      Map<Root, List<Object>> appended,
      FileChanges fileChanges,
      Set<Object> changedObjects,
      long turns) {}

  private final Stage stage;
  private final Order order;
  private final Memory memory;
  private final Watchdog watchdog;
  private final Map<Step, Baseline> baselines = new HashMap<>();
  private Step lastUnit;

  Runs(Stage stage, Order order, Memory memory, Watchdog watchdog) {
    this.stage = stage;
    this.order = order;
    this.memory = memory;
    this.watchdog = watchdog;
  }

  /** Null until the step's first control. */
  Baseline baseline(Step step) {
    return baselines.get(step);
  }

  Take take(Step target, List<Patch> patches, long timeoutMillis) {
    Baseline baseline = baselines.get(target);
    long turns = baseline == null ? Long.MAX_VALUE : Limits.SPARE_TURNS + 10 * baseline.turns;
    return new Take(target, patches, new Limits(timeoutMillis, turns), memory);
  }

  /** Runs the unit from the state that it really started from, but for what is carried over. */
  void play(Step unit, Take take, Snapshot carried) {
    FileIsolation.resetOverlay(unit);
    unit.start.restore(memory.twins);
    carried.restore(Twins.NONE);
    // A carried root has missed what steps in between did to an object that it shares. But where
    // only a fault led to the root, nothing tells whether that object is tainted.
    if (carried != NOTHING && carried.roots().stream().noneMatch(take.unexpected::has)) {
      unit.start.restore(memory.twins, root -> order.isShared(root) && !carried.has(root));
      carried.restore(Twins.NONE, Part.class::isInstance);
    }
    perform(unit, take);
    Baseline baseline = baselines.get(unit == take.target.unit() ? take.target : unit);
    if (baseline != null && take.isFaulted() && !take.account.isOver()) {
      take.changedFiles.addAll(
          FileIsolation.collectChanges().findDifferences(baseline.fileChanges));
    }
  }

  private void perform(Step unit, Take take) {
    if (unit != lastUnit) {
      unit.start.hashUncopiedState(memory.twins);
      lastUnit = unit;
    }
    Mocks.resetProgress();
    take.limits.progressed();
    watchdog.watch(take);
    try {
      stage.perform(unit, take);
    } finally {
      watchdog.watch(null);
    }
    unit.start
        .findUnrestorableChange(memory.twins)
        .or(() -> take.unexpected.findUnrestorableChange(Twins.NONE))
        .ifPresent(root -> take.account.blocked("it " + Recorder.describeUnrestorableChange(root)));
    if (take.account.isOver()) {
      // What it left may be what ran the JVM out of memory.
      unit.start.restore(memory.twins);
    }
  }

  /** Plays a step's first control, which becomes its baseline. */
  void control(Take control) {
    Step unit = control.target.unit();
    unit.start.restore(memory.twins);
    Map<Root, Integer> sizes = new HashMap<>();
    for (Root root : unit.start.roots()) {
      if (unit.start.use(root) == Use.APPEND && root.get() instanceof List<?> list) {
        sizes.put(root, list.size());
      }
    }
    play(unit, control, NOTHING);
    Map<Root, List<Object>> appended = new HashMap<>();
    sizes.forEach(
        (root, size) -> {
          if (root.get() instanceof List<?> list && list.size() >= size) {
            appended.put(root, new ArrayList<>(list.subList(size, list.size())));
          }
        });
    baselines.put(
        control.target,
        new Baseline(
            !control.account.isOver(),
            changes(unit, control, NOTHING),
            appended,
            FileIsolation.collectChanges(),
            findChangedObjects(unit, control),
            control.limits.turns));
  }

  /** Plays another control of a unit, to learn what it does with the collections in its state. */
  Map<Object, Calls> spy(Take control) {
    Step unit = control.target;
    Runnable rewind = () -> unit.start.restore(memory.twins);
    FileIsolation.resetOverlay(unit);
    rewind.run();
    Spies spies = new Spies(unit.start.roots());
    try {
      if (!spies.install()) {
        return Map.of();
      }
      perform(unit, control);
    } finally {
      spies.remove();
    }
    boolean usual =
        !control.account.isOver() && unlike(unit, changes(unit, control, NOTHING)).isEmpty();
    control.unexpected.restore(Twins.NONE);
    return usual ? spies.findings(rewind) : Map.of();
  }

  /** The roots that later steps read, and that the step has left otherwise than its control did. */
  Set<Root> differences(Step step, Take take, Snapshot carried) {
    Map<Root, Fingerprint> changes = changes(step.unit(), take, carried);
    Set<Root> roots = unlike(step, changes);
    if (step == take.target) {
      // What cannot be compared may be the faulted response itself. A later test's is its own.
      changes.keySet().stream().filter(root -> !changes.get(root).complete()).forEach(roots::add);
    }
    return roots;
  }

  /** The objects of the real run that the step has changed, and its control has not. */
  Set<Object> findObjectsChangedByFault(Step step, Take take, Snapshot carried) {
    Set<Object> changed = findChangedObjects(step.unit(), take);
    changed.removeIf(baselines.get(step).changedObjects::contains);
    if (!changed.isEmpty()) {
      carried.forEachObjectList((root, objects) -> objects.forEach(changed::remove));
    }
    return changed;
  }

  private Set<Object> findChangedObjects(Step unit, Take take) {
    Set<Object> changed = Sets.newIdentityHashSet();
    unit.start.addChangedObjects(memory.twins, changed);
    take.unexpected.addChangedObjects(Twins.NONE, changed);
    return changed;
  }

  private Set<Root> unlike(Step step, Map<Root, Fingerprint> changes) {
    Map<Root, Fingerprint> usual = baselines.get(step).changes;
    Set<Root> roots = new HashSet<>(changes.keySet());
    roots.addAll(usual.keySet());
    roots.removeIf(root -> Objects.equals(changes.get(root), usual.get(root)));
    return roots;
  }

  private Map<Root, Fingerprint> changes(Step unit, Take take, Snapshot carried) {
    Predicate<Root> readLater = root -> order.isReadAfter(unit, root);
    Map<Root, Fingerprint> changes =
        take.unexpected.changes(readLater.and(root -> !unit.start.has(root)), Twins.NONE, carried);
    changes.putAll(unit.start.changes(readLater, memory.twins, carried));
    return changes;
  }
}
