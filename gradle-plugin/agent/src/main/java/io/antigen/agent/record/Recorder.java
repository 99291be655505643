package io.antigen.agent.record;

import io.antigen.agent.http.Tap;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.scope.Servers;
import io.antigen.agent.state.ConcurrentAccesses;
import io.antigen.agent.state.ConcurrentAccesses.Change;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import io.antigen.agent.state.Use;
import io.antigen.agent.tape.Tape;
import io.antigen.protocol.RealResult;
import io.antigen.protocol.Request;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Fills one step in while it runs for real, and changes nothing that the test can see. */
public final class Recorder extends Scope {
  // An application that a test calls without a socket makes its own calls on the test's thread.
  private static final Names APPLICATION =
      new Names("org.springframework.test.web.servlet.TestDispatcherServlet");

  private static final String TEMPLATE_READER = "an argument source or an invocation hook";

  public final Step step;
  private final RealRun run;
  private final long started = System.nanoTime();
  private final Set<Root> beforeServer = new HashSet<>();
  private final List<Object> servers = new ArrayList<>();
  private final Tap tap;
  private final ConcurrentAccesses accesses = new ConcurrentAccesses();
  private volatile boolean aborted;

  Recorder(Step step, RealRun run) {
    this.step = step;
    this.run = run;
    this.tap = new Recording();
    accesses.setOrderIndex(step.orderIndex);
  }

  @Override
  public Tap tap() {
    return !run.gate.isGuarded() && Frames.any(APPLICATION::has) ? null : tap;
  }

  @Override
  public Tape tape() {
    return step.tape;
  }

  @Override
  public void touch(Root root, Use use) {
    if (use == Use.READ && isBetweenInvocations()) {
      addTemplateReader().readOnce.touch(root, use);
    }
    if (run.parallel && step.kind != Kind.DYNAMIC) {
      trackConcurrentChange(root, use);
    }
    Use before = step.start.use(root);
    if (before == null || before == Use.APPEND) {
      copy(root, use, step);
      copy(root, use, step.unit());
      if (step.start.has(root)) {
        run.roots.add(root);
      }
    }
  }

  @Override
  public void readOnce(Root root) {
    step.unit().readOnce.touch(root, Use.READ);
  }

  @Override
  public void aliasOnce(Root root) {
    step.unit().aliasedOnce.put(root, root.get());
  }

  /** JUnit calls a method of the project's test instance or extension. */
  public void recordInstanceUse() {
    step.usesInstance = true;
    if (isBetweenInvocations()) {
      findHeldRoots().forEach(root -> addTemplateReader().readOnce.touch(root, Use.READ));
    }
  }

  /** The PER_CLASS instances and extensions of the classes around the step. */
  List<Root> findHeldRoots() {
    return Stream.iterate(step.parent, Objects::nonNull, outer -> outer.parent)
        .map(outer -> outer.held)
        .filter(Objects::nonNull)
        .toList();
  }

  private boolean isBetweenInvocations() {
    return step.kind == Kind.TEMPLATE && step.hasChildren();
  }

  private Step addTemplateReader() {
    Step last = step.children().get(step.children().size() - 1);
    return last.id.equals(TEMPLATE_READER)
        ? last
        : Step.addReader(TEMPLATE_READER, step.name, step);
  }

  /** Orders the step after a parallel one whose change it sees, and starts it from that change. */
  private synchronized void trackConcurrentChange(Root root, Use use) {
    Change change = accesses.recordAccess(root, use);
    if (change == Change.NONE) {
      return;
    }
    step.moveToEnd();
    accesses.setOrderIndex(step.orderIndex);
    if (change == Change.AFTER_READ) {
      step.start.replaceCopy(root);
    }
    if (change != Change.BEFORE_FIRST_ACCESS) {
      step.concurrentlyChangedState = root.describe();
    }
    Set<Root> readByOthers = accesses.getRootsReadByOthers();
    if (!readByOthers.isEmpty()) {
      // Those readers now come before this step, so a fault cannot be followed into them.
      Step reader = Step.addReader("a parallel test", step.name, step.topClass());
      readByOthers.forEach(each -> reader.readOnce.touch(each, Use.READ));
    }
  }

  /** Like {@link #touch}, for what only this step can reach. */
  public void watch(Root root) {
    copy(root, Use.READ, step);
  }

  private void copy(Root root, Use use, Step into) {
    try {
      into.start.touch(root, use);
    } catch (RuntimeException | LinkageError e) {
      step.unreplayable = "The agent could not copy the state that it uses: " + e;
    }
  }

  @Override
  public boolean sleep(long millis) {
    step.tape.slept(TimeUnit.MILLISECONDS.toNanos(millis));
    return false;
  }

  @Override
  public int requests() {
    return step.exchanges.size();
  }

  @Override
  public synchronized void bound(Object server) {
    step.startedServer = true;
    servers.add(server);
    beforeServer.addAll(step.start.roots());
  }

  public void failed(Throwable thrown) {
    if (Failures.isAssumption(thrown)) {
      aborted = true;
    } else if (step.failure == null) {
      step.failure = Failures.describe(thrown, phase());
    }
  }

  /**
   * @param alsoLeft what a set-up may have changed without touching it, as by injection
   */
  public synchronized void finish(boolean skipped, Collection<Root> alsoLeft) {
    Scopes.pop(this);
    step.nanos = System.nanoTime() - started;
    if (step.failure != null) {
      step.result = RealResult.REAL_RESULT_FAILED;
    } else if (!skipped && !aborted) {
      step.result = RealResult.REAL_RESULT_PASSED;
    }
    if (step.kind == Kind.CLASS || step.kind == Kind.SETUP) {
      Set<Root> left = step.start.roots();
      left.addAll(alsoLeft);
      step.end = Snapshot.of(left);
    } else if (step.kind == Kind.DYNAMIC) {
      step.pure = step.start.holds(Twins.NONE);
    } else if (servers.stream().anyMatch(Servers::isOpen)) {
      // It started a server on first use. Its replays must find that server, not start another.
      step.start.refresh(beforeServer);
    }
    step.start
        .findUnrestorableChange(Twins.NONE)
        .ifPresent(
            root -> step.unit().unreplayable = "It " + describeUnrestorableChange(root) + ".");
  }

  /** Completes the word "it". */
  public static String describeUnrestorableChange(Root root) {
    return "changed "
        + root.describe()
        + ", which cannot be restored: it exceeds the copy limits, or has a thread or native memory";
  }

  private final class Recording extends LiveTap {
    private Object lastCaller;
    // How many exchanges there were when the last caller took over from another.
    private int lastTurn;

    Recording() {
      super(run.gate);
    }

    @Override
    synchronized Taken take(Request request) {
      Taken taken = new Taken(request, phase(), Frames.location());
      if (lastCaller != Scopes.helper()) {
        lastCaller = Scopes.helper();
        lastTurn = requests();
      }
      // A helper that the test starts and then waits for, as Awaitility does, keeps the order.
      boolean overtaken = Scopes.own() == null && lastTurn > Scopes.requestsAtHandOff();
      List<Taken> list = Taken.isAside(request) ? step.asides : step.exchanges;
      step.concurrent |= overtaken || !list.isEmpty() && list.get(list.size() - 1).isUnderWay();
      // An asynchronous client may begin an exchange after its test has been reported.
      if (isOpen()) {
        list.add(taken);
      }
      return taken;
    }

    @Override
    void unrecordable(String reason) {
      step.unreplayable = reason;
    }
  }
}
