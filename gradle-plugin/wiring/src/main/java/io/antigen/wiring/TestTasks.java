package io.antigen.wiring;

import org.gradle.api.specs.Specs;
import org.gradle.api.tasks.testing.Test;

/** What a simulation needs of a test task, besides the agent. */
public final class TestTasks {
  /** A task action of this name does not count towards the task's timeout. */
  public static final String UNTIMED_ACTION_NAME = "awaitAntigenDaemon";

  private TestTasks() {}

  public static void prepare(Test test, boolean sharded) {
    test.getOutputs().upToDateWhen(Specs.satisfyNone());
    test.getOutputs().doNotCacheIf("The API under test may have changed", Specs.satisfyAll());
    test.onlyIf(new TaskTimeout());
    if (sharded) {
      // A shard's share of the classes may be empty. Gradle has the second property from version 9.
      test.getFilter().setFailOnNoMatchingTests(false);
      if (test.hasProperty("failOnNoDiscoveredTests")) {
        test.setProperty("failOnNoDiscoveredTests", false);
      }
    }
  }
}
