package io.antigen.agent.replay;

import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Opens each class or template when a replay first needs it, and never twice. */
final class Containers {
  private final Set<Step> classes;
  private final Set<Step> closed = new HashSet<>();
  private final Stage stage;
  private final Memory memory;
  private final Watchdog watchdog;
  // With what went wrong in each one's set-up.
  private final Map<Step, String> open = new HashMap<>();
  private final Map<Step, Boolean> startsServer = new HashMap<>();

  Containers(List<Step> classes, Stage stage, Memory memory, Watchdog watchdog) {
    this.classes = Set.copyOf(classes);
    this.stage = stage;
    this.memory = memory;
    this.watchdog = watchdog;
  }

  void open(Step container) {
    if (container == null || open.containsKey(container)) {
      return;
    }
    open(container.parent);
    Rehearsal rehearsal = new Rehearsal(memory, watchdog);
    stage.open(container, rehearsal);
    open.put(container, rehearsal.trouble());
  }

  /**
   * Such a class is not opened before its turn: an earlier one may need the same port or server.
   */
  boolean startsServer(Step testClass) {
    return startsServer.computeIfAbsent(
        testClass,
        key ->
            key.tree()
                .anyMatch(
                    step ->
                        step.startedServer
                            && (step.kind == Kind.CLASS || step.kind == Kind.SETUP)));
  }

  /** False for a step of another execution, or of a parallel class whose replays are over. */
  boolean canRun(Step step) {
    return classes.contains(step.topClass()) && !closed.contains(step.parent);
  }

  void close(Step container) {
    closed.add(container);
    if (open.remove(container) != null) {
      stage.close(container, new Rehearsal(memory, watchdog));
    }
  }

  /** What went wrong when the step's class was set up again, or else nothing. */
  String trouble(Step step) {
    String own = open.getOrDefault(step, "");
    return own.isEmpty() && step.parent != null ? trouble(step.parent) : own;
  }
}
