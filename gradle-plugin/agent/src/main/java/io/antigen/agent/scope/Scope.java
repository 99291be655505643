package io.antigen.agent.scope;

import io.antigen.agent.http.Tap;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Use;
import io.antigen.agent.tape.Tape;
import io.antigen.protocol.Phase;

/** One run of one test or hook, real or replayed. The hooks on its threads all lead here. */
public abstract class Scope {
  private volatile Phase phase = Phase.PHASE_BEFORE;
  private volatile boolean open = true;

  public abstract Tap tap();

  public abstract Tape tape();

  /** The test is about to use shared state. */
  public abstract void touch(Root root, Use use);

  /** Code that will not run again, such as a static initializer, has read shared state. */
  public void readOnce(Root root) {}

  /** Such code has stored the root's value in another field, and not read its content. */
  public void aliasOnce(Root root) {}

  /** Returns whether the sleep is over already. */
  public abstract boolean sleep(long millis) throws InterruptedException;

  /** How many of the test's requests have been made. */
  public abstract int requests();

  /** The test has started a thread or handed a task to an executor. */
  public void handedOff(Object helper) {}

  /** An executor has finished such a task. */
  public void returned(Object helper) {}

  /** Whether the calling thread still works for this run, which is over, and must be stopped. */
  public boolean isOutlivedByCaller() {
    return false;
  }

  /** The test has opened a server socket. */
  public void bound(Object server) {}

  public Phase phase() {
    return phase;
  }

  public void enter(Phase next) {
    phase = next;
  }

  public boolean isOpen() {
    return open;
  }

  public void close() {
    open = false;
  }
}
