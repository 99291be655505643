package io.antigen.agent.state;

import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import java.util.HashSet;
import java.util.Set;

/**
 * Reports the shared state that static initializers read. They run once, so a replay cannot give
 * them what a fault has left.
 */
public final class InitializerReads {
  private static final ThreadLocal<InitializerReads> CURRENT =
      ThreadLocal.withInitial(InitializerReads::new);

  // Read since the last assignment of a static field.
  private final Set<Root> pendingRoots = new HashSet<>();
  private int depth;

  private InitializerReads() {}

  /** With 1, code that runs once in a JVM starts on this thread; with -1, it ends. */
  public static void changeDepth(int change) {
    InitializerReads reads = CURRENT.get();
    reads.report(null);
    reads.depth += change;
    Scopes.suspend(change);
  }

  /** An initializer assigns {@code value} to a static field. */
  static void recordAssignment(Object value) {
    CURRENT.get().report(value);
  }

  /** Code that is not part of any test, such as an initializer or a listener, reads the root. */
  static void recordRead(Scope scope, Root root) {
    InitializerReads reads = CURRENT.get();
    if (Shape.isValue(root.get())) {
      scope.readOnce(root);
    } else if (reads.depth > 0) {
      reads.pendingRoots.add(root);
    }
  }

  /**
   * An expression that yields the very object that it read, as a singleton's getter does, aliases
   * it.
   */
  private void report(Object assignedValue) {
    Scope scope = pendingRoots.isEmpty() ? null : Scopes.origin();
    Root[] roots = pendingRoots.toArray(new Root[0]);
    pendingRoots.clear();
    for (Root root : scope == null ? new Root[0] : roots) {
      if (root.get() == assignedValue) {
        scope.aliasOnce(root);
      } else {
        scope.readOnce(root);
      }
    }
  }
}
