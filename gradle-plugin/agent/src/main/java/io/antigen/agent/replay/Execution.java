package io.antigen.agent.replay;

import io.antigen.agent.record.Step;
import java.util.List;
import java.util.function.Consumer;

/** One run of the test engine. A JVM may have many: Surefire can start one for each class. */
public interface Execution {
  /** Its top-level classes, in the order in which they started. */
  List<Step> classes();

  /** Those, and a step for the reads of each class whose recording was discarded. */
  default List<Step> getAllClasses() {
    return classes();
  }

  /** Starts the engine again, out of everyone's sight, and calls `work` while it runs. */
  void reopen(List<Step> classes, Consumer<Stage> work);
}
