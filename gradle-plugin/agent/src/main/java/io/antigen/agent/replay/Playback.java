package io.antigen.agent.replay;

import io.antigen.agent.http.Tap;
import io.antigen.agent.record.Failures;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import io.antigen.agent.state.Use;
import io.antigen.agent.tape.TapePlayer;
import io.antigen.protocol.Ending;
import io.antigen.protocol.Phase;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** One step, running against its recording. */
public final class Playback extends Scope {
  public final Step step;

  /** The step's name, unless it is the one that the replay is about. */
  final String follower;

  final Take take;
  private final TapePlayer tape;
  private final ReplayTap tap;
  private final Helpers helpers = new Helpers();
  private final Map<Object, Long> sleptAtHandOff =
      Collections.synchronizedMap(new IdentityHashMap<>(2));
  private final Snapshot watched = new Snapshot();
  private volatile boolean stopped;
  private Throwable fromTestMethod;

  Playback(Take take, Step step) {
    this.take = take;
    this.step = step;
    follower = step == take.target ? "" : step.label();
    tape = new TapePlayer(step.tape);
    tap = new ReplayTap(this, take, step);
  }

  @Override
  public Tap tap() {
    return tap;
  }

  @Override
  public TapePlayer tape() {
    return tape;
  }

  @Override
  public void touch(Root root, Use use) {
    if (!step.unit().start.has(root)) {
      take.unexpected.touch(root, use);
    }
    watch(root);
  }

  /** For a dynamic test, which may reach state through what it has captured. */
  public void watch(Root root) {
    if (step.kind == Kind.DYNAMIC) {
      watched.touch(root, Use.READ);
    }
  }

  @Override
  public boolean sleep(long millis) throws InterruptedException {
    if (!helpers.includesCaller()) {
      return false;
    }
    check();
    helpers.await(millis);
    tape.slept(TimeUnit.MILLISECONDS.toNanos(millis));
    if (extraNanos() > Limits.SPARE_SLEEP_NANOS) {
      throw stop(Ending.ENDING_TIMEOUT, "it slept an hour longer than it did for real");
    }
    return true;
  }

  @Override
  public int requests() {
    return tap.requests();
  }

  @Override
  public void handedOff(Object helper) {
    helpers.add(helper);
    if (helper instanceof FutureTask) {
      sleptAtHandOff.putIfAbsent(helper, tape.sleptNanos());
    }
  }

  @Override
  public void returned(Object helper) {
    helpers.remove(helper);
  }

  @Override
  public boolean isOutlivedByCaller() {
    // What a class's set-up has started is there to serve its tests.
    boolean setUp = step.kind == Kind.CLASS || step.kind == Kind.SETUP;
    return !isOpen() && !setUp && helpers.includesCaller();
  }

  @Override
  public void enter(Phase next) {
    super.enter(next);
    if (next == Phase.PHASE_AFTER) {
      // A test that was stopped still has to release what it holds.
      resume();
    }
  }

  /** The test method has thrown. Extensions may yet make something else of it. */
  public void threw(Throwable thrown) {
    fromTestMethod = thrown;
  }

  public void failed(Throwable thrown) {
    // Extensions that retry a test report its failure as a skip. Each retry would meet the same
    // bug.
    boolean retried = step.mayRetry && Failures.isAssumption(thrown);
    take.account.failed(
        retried && fromTestMethod != null ? fromTestMethod : thrown, phase(), follower);
  }

  /** Notes why the replay ends here, and returns what to throw. */
  public Stop stop(Ending ending, String detail) {
    if (isOpen()) {
      take.account.stopped(ending, detail, follower);
      take.limits.halted = true;
    }
    return new Stop();
  }

  public void end() {
    Scopes.pop(this);
    resume();
    if (step.limitNanos > 0 && extraNanos() > 0 && step.nanos + extraNanos() > step.limitNanos) {
      take.account.stopped(
          Ending.ENDING_TIMEOUT, "it waited for longer than its JUnit timeout allows", follower);
    }
    if (take.patches.isEmpty() && !take.account.isOver()) {
      take.memory.usual.putIfAbsent(step, tap.used());
    }
    if (!watched.holds(Twins.NONE)) {
      take.changedSomething(step);
    }
  }

  /** A task may have slept already by the time that its caller begins to wait for it. */
  long sleptBefore(Object task) {
    return sleptAtHandOff.getOrDefault(task, tape.sleptNanos());
  }

  boolean wasStopped() {
    return stopped;
  }

  void check() {
    if (take.limits.halted || !isOpen()) {
      throw new Stop();
    }
  }

  private void resume() {
    synchronized (take.limits) {
      if (take.limits.halted) {
        stopped = true;
        take.limits.halted = false;
        take.limits.turns = 0;
        take.limits.progressed();
        Thread.interrupted();
      }
    }
  }

  private long extraNanos() {
    return tape.sleptNanos() - step.tape.sleptNanos();
  }
}
