package io.antigen.agent.replay;

import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.state.Aliases;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Use;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The units of one JVM in the order of the real run, and which of them use what state. */
final class Order {
  final UntrackedReads untrackedReads;
  private final List<Step> units;
  // With the other roots that lead to each.
  private final Map<Root, Set<Root>> shared;
  private final Map<Step, Integer> positions = new HashMap<>();
  private final Map<Root, Integer> lastReaders = new HashMap<>();

  Order(List<Step> classes) {
    units =
        classes.stream()
            .flatMap(Step::tree)
            .filter(step -> step.unit() == step)
            .sorted(Step.BY_ORDER_INDEX)
            .toList();
    untrackedReads = new UntrackedReads(units);
    Aliases aliases = new Aliases();
    units.forEach(unit -> aliases.add(unit.start, root -> depends(unit, root)));
    units.forEach(unit -> aliases.add(unit.readOnce, root -> true));
    shared = aliases.link();
    for (Step unit : units) {
      int position = positions.size();
      positions.put(unit, position);
      unit.start.roots().stream()
          .filter(root -> unit.start.use(root) == Use.READ && depends(unit, root))
          .forEach(root -> lastReaders.put(root, position));
      unit.readOnce.roots().forEach(root -> lastReaders.put(root, position));
      unit.aliasedOnce.keySet().forEach(root -> lastReaders.put(root, position));
    }
  }

  boolean contains(Step unit) {
    return positions.containsKey(unit);
  }

  List<Step> after(Step unit) {
    return units.subList(positions.get(unit) + 1, units.size());
  }

  boolean isReadAfter(Step unit, Root root) {
    return lastReaders.getOrDefault(root, -1) > positions.get(unit)
        || root.hasUnscopedReadSince(unit.sequenceNumber);
  }

  /** Whether the root stands for an object that steps reach through different other roots. */
  boolean isShared(Root root) {
    return shared.containsKey(root);
  }

  /** Whether the root is a shared object, in whose place the step has found an earlier replay's. */
  boolean isBypassed(Step step, Root root) {
    return isShared(root)
        && step.start.roots().stream()
            .noneMatch(other -> !isShared(other) && other.leadsTo(root.get()));
  }

  /** Whether the step passed, and what it did may turn on what the root held. */
  static boolean depends(Step step, Root root) {
    boolean outOfReach = !runsAlone(step) && !step.usesInstance && step.inherits(root);
    return step.passed()
        && step.start.has(root)
        && step.start.use(root) != Use.OVERWRITE
        && !outOfReach;
  }

  /** The others, such as a source of arguments, run only when their class is set up. */
  static boolean runsAlone(Step step) {
    return step.kind == Kind.TEST
        || step.kind == Kind.FACTORY
        || step.kind == Kind.TEARDOWN
        || step.kind == Kind.SETUP && !step.startedServer;
  }
}
