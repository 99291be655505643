package io.antigen.agent.replay;

import com.google.protobuf.ByteString;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.state.Part;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.Twins;
import io.antigen.agent.state.Use;
import io.antigen.protocol.Patch;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * When a fault gets past a test but changes state that later steps read, those run too, until the
 * state is what it would have been.
 */
final class Followers {
  private static final long FIRST_RUN_FACTOR = 4;
  // Without a bound, state that every class reads would cost the square of the suite's size.
  private static final long SPARE_RUNS = 100_000;
  private static final long RUNS_FOR_A_FAULT = 2;
  private static final int SERVER_ERROR = 500;

  /** A step, and the roots that it got as the steps before it had left them. */
  private record Link(Step step, Set<Root> carried, boolean skipped) {}

  private final Order order;
  private final Runs runs;
  private final Containers containers;
  private final Memory memory;
  private final Shortcuts shortcuts;
  private long runsLeftForOtherClasses = SPARE_RUNS;

  Followers(Order order, Runs runs, Containers containers, Memory memory) {
    this.order = order;
    this.runs = runs;
    this.containers = containers;
    this.memory = memory;
    this.shortcuts = new Shortcuts(runs, memory);
  }

  /** The take's target has just passed with its fault. */
  void follow(Take take) {
    runsLeftForOtherClasses += RUNS_FOR_A_FAULT;
    Set<Root> tainted = runs.differences(take.target, take, Runs.NOTHING);
    blockIfUntracked(take.target, take, Runs.NOTHING, tainted);
    Set<Root> readOutsideTests = findUnscopedReads(take.target.unit(), tainted);
    List<Link> chain = new ArrayList<>();
    for (Step later : order.after(take.target.unit())) {
      if (tainted.isEmpty() || take.account.isOver()) {
        break;
      }
      List<Root> wholes = Root.wholes(tainted);
      List<Root> read = wholes.stream().filter(root -> reads(later, root)).toList();
      if (wholes.stream().anyMatch(root -> isReadOnce(later, root))) {
        take.account.blocked(
            "it changed state that " + later.onceReader + " reads in " + later.label());
      } else if (!read.isEmpty()) {
        String obstacle = obstacle(later, take, tainted);
        if (obstacle.isEmpty()) {
          chain.add(pass(later, take, tainted));
          readOutsideTests.addAll(findUnscopedReads(later, tainted));
        } else {
          take.account.blocked("it changed state that " + later.label() + " reads, " + obstacle);
        }
      }
      Predicate<Root> over =
          root ->
              !order.isReadAfter(later, root)
                  || read.isEmpty() && later.start.use(root) == Use.OVERWRITE;
      tainted.removeIf(root -> root.wholes().stream().allMatch(over));
    }
    for (Root root : readOutsideTests) {
      take.account.blocked(
          "it changed " + root.describe() + ", which a server or another test framework reads");
    }
    boolean diverged = take.account.hasFollowerDiverged() && isConcurrent(take, chain);
    if ((take.account.hasFailed() || diverged) && !isSound(take, chain)) {
      take.account.withdrawOutcome(
          "it changed state that "
              + chain.get(chain.size() - 1).step.label()
              + " reads, which also fails after this test with no fault"
              + (isConcurrent(take, chain) ? ", as parallel tests change that state too" : ""));
    }
  }

  private static Set<Root> findUnscopedReads(Step since, Set<Root> tainted) {
    Set<Root> roots = new HashSet<>(Root.wholes(tainted));
    roots.removeIf(root -> !root.hasUnscopedReadSince(since.sequenceNumber));
    return roots;
  }

  private static boolean isConcurrent(Take take, List<Link> chain) {
    return !take.target.concurrentlyChangedState.isEmpty()
        || chain.stream().anyMatch(link -> !link.step.concurrentlyChangedState.isEmpty());
  }

  /** An alias that an initializer made still leads to the fault, unless the value was replaced. */
  private boolean isReadOnce(Step later, Root root) {
    Object aliased = later.aliasedOnce.get(root);
    return later.readOnce.has(root) || aliased != null && memory.twins.of(aliased) != root.get();
  }

  private void blockIfUntracked(Step step, Take take, Snapshot carried, Set<Root> tainted) {
    for (Object object : runs.findObjectsChangedByFault(step, take, carried)) {
      order
          .untrackedReads
          .findReader(step.unit(), object, tainted)
          .ifPresent(
              reader ->
                  take.account.blocked(
                      "it changed an object that "
                          + reader.label()
                          + " reads through another field"));
    }
  }

  private static boolean reads(Step step, Root root) {
    return Order.depends(step, root) && (Order.runsAlone(step) || root.holdsData());
  }

  /** Why the step cannot follow, or else nothing. */
  private String obstacle(Step later, Take take, Set<Root> tainted) {
    if (!containers.canRun(later)) {
      return "which JUnit runs separately or in parallel";
    }
    if (later.topClass() != take.target.topClass()) {
      if (containers.startsServer(later.topClass())) {
        return "whose class starts a server";
      }
      if (runsLeftForOtherClasses <= 0) {
        return "and too many tests of other classes have had to run for such faults";
      }
    }
    if (Order.runsAlone(later) && later.unreplayable.isEmpty() && runs.baseline(later) == null) {
      Snapshot carried = Snapshot.of(tainted);
      control(later, FIRST_RUN_FACTOR * take.limits.timeoutMillis);
      carried.restore(Twins.NONE);
    }
    return runs.baseline(later) != null && runs.baseline(later).passed()
        ? ""
        : "which cannot be run for each fault";
  }

  private void control(Step later, long timeoutMillis) {
    containers.open(later.parent);
    Take control = runs.take(later, List.of(), timeoutMillis);
    runs.control(control);
    control.unexpected.restore(Twins.NONE);
    if (later.kind == Kind.TEARDOWN && !later.exchanges.isEmpty() && !control.account.isOver()) {
      Take refused = runs.take(later, refusals(later), timeoutMillis);
      runs.play(later, refused, Runs.NOTHING);
      refused.unexpected.restore(Twins.NONE);
      if (!refused.account.isOver()) {
        memory.heedless.add(later);
      }
    }
  }

  /** Makes each of the step's answers an empty error. */
  private static List<Patch> refusals(Step step) {
    List<Patch> patches = new ArrayList<>();
    for (int i = 0; i < step.exchanges.size(); i++) {
      int size = step.exchanges.get(i).exchange().getResponse().getBody().size();
      patches.add(
          Patch.newBuilder()
              .setExchange(i)
              .setStatus(SERVER_ERROR)
              .addStarts(0)
              .addEnds(size)
              .addReplacements(ByteString.EMPTY)
              .build());
    }
    return patches;
  }

  /** Takes the tainted roots through one step, and updates the set. */
  private Link pass(Step later, Take take, Set<Root> tainted) {
    Link link = new Link(later, Set.copyOf(tainted), shortcuts.skip(later, take, tainted));
    if (link.skipped) {
      return link;
    }
    Snapshot carried = run(link, take);
    if (!take.account.isOver()) {
      Set<Root> differences = runs.differences(later, take, carried);
      differences.removeIf(root -> !carried.has(root) && order.isBypassed(later, root));
      tainted.removeIf(root -> isTakenOver(later, root));
      tainted.addAll(differences);
      blockIfUntracked(later, take, carried, tainted);
      shortcuts.narrow(later, take, carried, tainted);
    }
    return link;
  }

  /** Whether the step's own roots now tell what has become of the tainted one. */
  private static boolean isTakenOver(Step step, Root root) {
    Predicate<Root> own = step.start::has;
    // A field that led to a part may have been set to something else since.
    return root instanceof Part part
        ? part.wholes().stream().anyMatch(own) && (!part.isIn(own.negate()) || part.isIn(own))
        : own.test(root);
  }

  /** Returns what the step was given. */
  private Snapshot run(Link link, Take take) {
    runsLeftForOtherClasses -= link.step.topClass() == take.target.topClass() ? 0 : 1;
    Snapshot carried = Snapshot.of(link.carried);
    runs.play(link.step, take, carried);
    return carried;
  }

  /**
   * Whether the same steps pass without the fault. They may not, if the real run changed the state
   * between them, as a failed test may have done, or if replays have worn one of them out by now.
   */
  private boolean isSound(Take faulted, List<Link> chain) {
    Take control = runs.take(faulted.target, List.of(), faulted.limits.timeoutMillis);
    faulted.unexpected.restore(Twins.NONE);
    runs.play(faulted.target.unit(), control, Runs.NOTHING);
    for (Link link : chain) {
      if (!link.skipped || !shortcuts.skip(link.step, control, link.carried)) {
        run(link, control);
      }
    }
    control.unexpected.restore(Twins.NONE);
    return !control.account.isOver()
        && !(isConcurrent(faulted, chain) && control.account.hasFollowerDiverged());
  }
}
