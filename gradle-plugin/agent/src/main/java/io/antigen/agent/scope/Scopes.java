package io.antigen.agent.scope;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Which test each thread works for. */
public final class Scopes {
  static final ThreadLocal<Binding> BINDING =
      new InheritableThreadLocal<>() {
        @Override
        protected Binding initialValue() {
          return Binding.unowned();
        }

        @Override
        protected Binding childValue(Binding parent) {
          return parent.handOff();
        }
      };

  private static final Map<Thread, Scope> RUNNING = new ConcurrentHashMap<>();

  private Scopes() {}

  /** JUnit starts a test on this thread. */
  public static void push(Scope scope) {
    BINDING.set(Binding.own(scope, BINDING.get()));
    RUNNING.put(Thread.currentThread(), scope);
  }

  /** Undoes {@link #push}, and any later push that an error has skipped the end of. */
  public static void pop(Scope scope) {
    scope.close();
    Binding binding = BINDING.get();
    while (binding != null && !(binding.own && binding.scope == scope)) {
      binding = binding.outer;
    }
    if (binding == null) {
      return;
    }
    BINDING.set(binding.outer);
    if (binding.outer.own) {
      RUNNING.put(Thread.currentThread(), binding.outer.scope);
    } else {
      RUNNING.remove(Thread.currentThread());
    }
  }

  /** The running test that started this thread or task, or null. */
  public static Scope current() {
    Binding binding = BINDING.get();
    Scope scope = binding.scope;
    return scope == null || binding.suspensions > 0 || !scope.isOpen() || binding.serves()
        ? null
        : scope;
  }

  /**
   * Like {@link #current}, but slower: it also knows a thread that gets its work in a way that the
   * agent does not see, if it runs test code while only one test is running.
   */
  public static Scope likely() {
    Scope scope = current();
    Binding binding = BINDING.get();
    if (scope == null && origin() != null && binding.scope.isOutlivedByCaller()) {
      return binding.scope;
    }
    if (scope != null || binding.own || binding.suspensions > 0 || binding.task != null) {
      return scope;
    }
    Object[] running = RUNNING.values().toArray();
    if (running.length != 1 || binding.serves() || !Frames.any(Project::isTestCode)) {
      return null;
    }
    BINDING.set(binding.adoptedBy((Scope) running[0]));
    return current();
  }

  /** The test that started this thread or task, even if it has ended or is suspended. */
  public static Scope origin() {
    Binding binding = BINDING.get();
    return binding.scope == null || binding.serves() ? null : binding.scope;
  }

  /** The test that JUnit is running on this very thread, or null. */
  public static Scope own() {
    Binding binding = BINDING.get();
    return binding.own ? binding.scope : null;
  }

  /** The task that this thread is running, or else the thread. */
  public static Object helper() {
    Binding binding = BINDING.get();
    return binding.task == null ? Thread.currentThread() : binding.task;
  }

  /** How many requests the test had made when it started this thread or task. */
  public static int requestsAtHandOff() {
    return BINDING.get().requestsAtHandOff;
  }

  /** With 1, what follows is not the test's, since it happens only once in a JVM; -1 ends that. */
  public static void suspend(int change) {
    BINDING.get().suspensions += change;
  }

  public static boolean isSuspended() {
    return BINDING.get().suspensions > 0;
  }

  /** This thread, and all that it starts, works for a server. */
  public static void serve() {
    BINDING.get().markServing();
  }
}
