package io.antigen.agent.state;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.record.Step;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;

/** The numbered uses of static fields that woven code reports. */
final class Accesses {
  static final int SYSTEM_PROPERTIES = 0;

  private static final class Access {
    private ClassLoader loader;
    private String owner;
    private String field;
    private Use use;
    private Root root;
    private volatile boolean resolved;
  }

  private static final Map<ClassLoader, Map<String, Integer>> NUMBERS = new WeakHashMap<>();
  private static volatile Access[] all = new Access[256];
  private static int count = 1;

  private Accesses() {}

  static synchronized int number(ClassLoader loader, String owner, String field, Use use) {
    NUMBERS.putIfAbsent(loader, new HashMap<>());
    String key = String.join(" ", owner, field, use.name());
    Integer known = NUMBERS.get(loader).putIfAbsent(key, count);
    if (known != null) {
      return known;
    }
    Access access = new Access();
    access.loader = loader;
    access.owner = owner.replace('/', '.');
    access.field = field;
    access.use = use;
    Access[] grown = count < all.length ? all : Arrays.copyOf(all, 2 * count);
    grown[count] = access;
    all = grown;
    return count++;
  }

  static void touch(int number) {
    Access access = all[number];
    if (access != null && access.resolved && access.root == null) {
      return;
    }
    Scope scope = Scopes.current();
    if (scope == null) {
      if (access != null && access.use == Use.READ) {
        recordReadOutsideTest(access);
      }
      return;
    }
    if (number == SYSTEM_PROPERTIES) {
      scope.touch(SystemProperties.ROOT, Use.READ);
      return;
    }
    Root root = rootOf(access, false);
    if (root != null) {
      scope.touch(root, access.use);
    }
  }

  /** A static initializer, a server or another framework may read what a test has left. */
  private static void recordReadOutsideTest(Access access) {
    Scope scope = Scopes.origin();
    if (scope != null && scope.isOpen()) {
      Root root = rootOf(access, true);
      if (root != null) {
        InitializerReads.recordRead(scope, root);
      }
    } else if (!Guard.applies() && !Scopes.isSuspended()) {
      Root root = rootOf(access, true);
      // A server that calls RestAssured reads its settings, whatever the tests have left there.
      if (root instanceof StaticField named && Project.contains(named.field.getDeclaringClass())) {
        root.recordUnscopedRead(Step.getLatestSequenceNumber());
      }
    }
  }

  private static Root rootOf(Access access, boolean initializer) {
    if (access.resolved) {
      return access.root;
    }
    try {
      Class<?> owner = Class.forName(access.owner, false, access.loader);
      Root root = StaticField.find(owner, access.field);
      if (initializer && !Internals.isInitialized(owner)) {
        // Whether the field is a constant is not known yet.
        return root;
      }
      access.root = root;
    } catch (ClassNotFoundException generated) {
      access.root = null;
    }
    access.resolved = true;
    return access.root;
  }
}
