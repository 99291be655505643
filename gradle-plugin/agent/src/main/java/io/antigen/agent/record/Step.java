package io.antigen.agent.record;

import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.tape.TapeRecorder;
import io.antigen.protocol.Failure;
import io.antigen.protocol.RealResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One piece of the real run, with all that is needed to run it again. Steps form a tree. */
public final class Step {
  /** What a step is. */
  public enum Kind {
    /** A test class, up to its first hook. */
    CLASS,
    /** The before-all callbacks of a class's extensions, or one of its before-all methods. */
    SETUP,
    TEARDOWN,
    /** What makes invocations: a parameterized method's source of arguments, say. */
    TEMPLATE,
    TEST,
    FACTORY,
    /** A dynamic test or container. It runs only inside its factory. */
    DYNAMIC
  }

  /** What users call a test. */
  public record Name(String className, String method, List<Integer> invocation) {
    @Override
    public String toString() {
      StringBuilder name = new StringBuilder(className).append('.').append(method);
      invocation.forEach(number -> name.append('[').append(number).append(']'));
      return name.toString();
    }
  }

  private static final AtomicInteger KEYS = new AtomicInteger();

  public static final Comparator<Step> BY_ORDER_INDEX =
      Comparator.comparingInt(step -> step.orderIndex);

  /** Grows with each step that starts. */
  public final int sequenceNumber = KEYS.incrementAndGet();

  /** Like {@link #sequenceNumber}, but a step moves behind a parallel one whose change it sees. */
  public volatile int orderIndex = sequenceNumber;

  public final String key = Integer.toString(sequenceNumber);
  public final Kind kind;

  /** The same for the same step in a second run of the class. */
  public final String id;

  public final Step parent;
  public final TapeRecorder tape = new TapeRecorder();
  public final List<Taken> exchanges = Collections.synchronizedList(new ArrayList<>());

  /** Calls that configure a mock server. They are replayed, but they are not the API's. */
  public final List<Taken> asides = Collections.synchronizedList(new ArrayList<>());

  /** The ids of the HTTP clients that it used and that the agent cannot record. */
  public final Set<String> unrecordedClients = ConcurrentHashMap.newKeySet();

  public final Snapshot start = new Snapshot();

  /** What code that no replay runs, such as a static initializer, read during this step. */
  public final Snapshot readOnce = new Snapshot();

  /** The values of roots that such code stored in other fields. */
  public final Map<Root, Object> aliasedOnce = new ConcurrentHashMap<>();

  /** That code's name in a message. */
  public volatile String onceReader = "a static initializer";

  private final List<Step> children = new ArrayList<>();
  private final Map<String, Step> byId = new ConcurrentHashMap<>();

  public volatile Name name;

  /** Of a class: its PER_CLASS instance and the project's own extensions, if it has any. */
  public volatile Root held;

  /** Of a class and its set-up: the state that they left. */
  public volatile Snapshot end;

  public volatile RealResult result = RealResult.REAL_RESULT_SKIPPED;
  public volatile Failure failure;
  public volatile String unreplayable = "";
  public volatile long nanos;

  /** The shortest timeout that JUnit gave any of its methods, or 0. */
  public volatile long limitNanos;

  public volatile boolean startedServer;

  /** An extension may run it again when it fails. */
  public volatile boolean mayRetry;

  /** JUnit has called a method of the test's instance for it. */
  public volatile boolean usesInstance;

  /** Its requests may come in another order next time. */
  public volatile boolean concurrent;

  /** A root that a parallel test changed while this one used it, or else nothing. */
  public volatile String concurrentlyChangedState = "";

  /** Of a dynamic test: it changed nothing that the others could see. */
  public volatile boolean pure;

  /** The daemon has heard of it. */
  public volatile boolean reported;

  private Step(Kind kind, String id, Name name, Step parent) {
    this.kind = kind;
    this.id = id;
    this.name = name;
    this.parent = parent;
  }

  public static int getLatestSequenceNumber() {
    return KEYS.get();
  }

  /** Adds a step to the tree. A top-level class has no parent. */
  public static Step add(Kind kind, String id, Name name, Step parent) {
    Step step = new Step(kind, id, name, parent);
    if (parent != null) {
      synchronized (parent.children) {
        parent.children.add(step);
      }
      parent.byId.put(id, step);
    }
    return step;
  }

  /** Adds a step that stands for reads that happen now, by code that no replay runs. */
  public static Step addReader(String description, Name name, Step parent) {
    Step step = add(Kind.TEMPLATE, description, name, parent);
    step.onceReader = description;
    return step;
  }

  void moveToEnd() {
    orderIndex = KEYS.incrementAndGet();
  }

  boolean hasChildren() {
    return !byId.isEmpty();
  }

  /** A dynamic test that only a fault has made this one yield. It has an empty recording. */
  public Step unforeseen(String childId) {
    Step step = new Step(Kind.DYNAMIC, childId, name, this);
    step.result = RealResult.REAL_RESULT_PASSED;
    return step;
  }

  /** In the order in which they started. */
  public List<Step> children() {
    synchronized (children) {
      return List.copyOf(children);
    }
  }

  public Step child(String childId) {
    return byId.get(childId);
  }

  public boolean isRecorded() {
    return parent == null || parent.child(id) == this;
  }

  public boolean passed() {
    return result == RealResult.REAL_RESULT_PASSED;
  }

  /** The smallest step that can run by itself and includes this one. */
  public Step unit() {
    return kind == Kind.DYNAMIC ? parent.unit() : this;
  }

  /** Whether the root is the PER_CLASS instance of a class around this step, or its extensions. */
  public boolean inherits(Root root) {
    return parent != null && (parent.held == root || parent.inherits(root));
  }

  /** What to call it in a message. */
  public String label() {
    return kind == Kind.TEARDOWN ? "the @AfterAll of " + name.className() : name.toString();
  }

  public Step topClass() {
    return parent == null ? this : parent.topClass();
  }

  /** This step and all inside it, in the order in which they started. */
  public Stream<Step> tree() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Step::tree));
  }

  public boolean mayHaveReplays() {
    return reported && passed() && !exchanges.isEmpty();
  }

  public boolean holdsReplays() {
    return mayHaveReplays() || children().stream().anyMatch(Step::holdsReplays);
  }
}
