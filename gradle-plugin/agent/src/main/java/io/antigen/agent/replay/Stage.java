package io.antigen.agent.replay;

import io.antigen.agent.record.Step;

/** The test framework's side of replaying. Every call comes on the same thread. */
public interface Stage {
  /** Runs what comes once before the tests of a class or template. Its parent is open. */
  void open(Step container, Rehearsal rehearsal);

  /** Runs what comes once after them. */
  void close(Step container, Rehearsal rehearsal);

  /** Runs a test with its hooks, a factory, one part of a class's set-up, or its tear-down. */
  void perform(Step unit, Take take);
}
