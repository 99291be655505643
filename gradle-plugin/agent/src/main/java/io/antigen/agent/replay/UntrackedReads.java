package io.antigen.agent.replay;

import io.antigen.agent.record.Step;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a later step that reaches an object through a root that is not tainted. The real run shows
 * no such alias if only a fault changes the object.
 */
final class UntrackedReads {
  private record Read(Step step, Root root) {}

  private final List<Step> units;
  // By object, then by copy of a root. Most suites never need it.
  private Map<Object, List<List<Read>>> readsByObject;

  UntrackedReads(List<Step> units) {
    this.units = units;
  }

  Optional<Step> findReader(Step writer, Object object, Set<Root> tainted) {
    if (readsByObject == null) {
      readsByObject = buildIndex();
    }
    List<Root> taintedRoots = Root.wholes(tainted);
    Map<Step, Boolean> trackedByStep = new HashMap<>();
    readsByObject.getOrDefault(object, List.of()).stream()
        .flatMap(List::stream)
        .filter(read -> read.step.orderIndex > writer.orderIndex)
        .forEach(
            read ->
                trackedByStep.merge(
                    read.step, taintedRoots.contains(read.root), Boolean::logicalOr));
    return trackedByStep.keySet().stream()
        .filter(step -> !trackedByStep.get(step))
        .min(Step.BY_ORDER_INDEX);
  }

  private Map<Object, List<List<Read>>> buildIndex() {
    Map<List<Object>, List<Read>> readsByCopy = new IdentityHashMap<>();
    for (Step unit : units) {
      unit.start.forEachObjectList(
          (root, objects) -> {
            if (unit.start.use(root) == Use.READ && Order.depends(unit, root)) {
              readsByCopy
                  .computeIfAbsent(objects, key -> new ArrayList<>())
                  .add(new Read(unit, root));
            }
          });
      unit.readOnce.forEachObjectList(
          (root, objects) ->
              readsByCopy
                  .computeIfAbsent(objects, key -> new ArrayList<>())
                  .add(new Read(unit, root)));
    }
    Map<Object, List<List<Read>>> index = new IdentityHashMap<>();
    readsByCopy.forEach(
        (objects, reads) ->
            objects.forEach(
                object -> index.computeIfAbsent(object, key -> new ArrayList<>()).add(reads)));
    return index;
  }
}
