package io.antigen.agent.scope;

import com.google.common.collect.MapMaker;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.weave.MethodHooks;
import java.util.Map;
import java.util.Set;

/** Follows a test's work onto other threads. */
public final class Handoffs {
  private static final String POOL = "java/util/concurrent/ThreadPoolExecutor";
  private static final String FORK_JOIN = "java/util/concurrent/ForkJoinTask";

  private static final Names STARTING = new Names("java.lang.", "kotlin.concurrent.");

  // They queue in their client, and whichever thread finishes a call gives the next to the pool.
  private static final Set<String> OKHTTP_CALLS =
      Set.of("okhttp3.RealCall$AsyncCall", "okhttp3.internal.connection.RealCall$AsyncCall");

  private static final Map<Object, Binding> TASKS = new MapMaker().weakKeys().makeMap();

  private Handoffs() {}

  public static void install(MethodHooks hooks) {
    hooks.before(POOL, (pool, task) -> executed(task[0]), "execute(");
    for (String call : OKHTTP_CALLS) {
      hooks.after(call.replace('.', '/'), (task, none) -> submitted(task, true), "<init>(");
    }
    hooks.before(
        "java/util/concurrent/ScheduledThreadPoolExecutor",
        (pool, task) -> submitted(task[0], true),
        "delayedExecute(");
    hooks.before(POOL, (pool, arguments) -> started(arguments[1]), "beforeExecute(");
    hooks.before(POOL, (pool, arguments) -> ended(arguments[0]), "afterExecute(");
    hooks.after(FORK_JOIN, (task, none) -> submitted(task, !isContinuation(task)), "<init>(");
    hooks.before(FORK_JOIN, (task, none) -> started(task), "doExec(");
    hooks.after(FORK_JOIN, (task, none) -> ended(task), "doExec(");
    // On a machine with two cores, these get a thread each and no pool.
    for (String async : new String[] {"AsyncSupply", "AsyncRun"}) {
      String type = "java/util/concurrent/CompletableFuture$" + async;
      hooks.before(type, (task, none) -> started(task), "run(");
      hooks.after(type, (task, none) -> ended(task), "run(");
    }
    hooks.before("java/lang/Thread", (thread, none) -> threadStarted(thread), "start(");
    hooks.before("java/lang/VirtualThread", (thread, none) -> threadStarted(thread), "start(L");
  }

  private static void executed(Object task) {
    if (task == null || !OKHTTP_CALLS.contains(task.getClass().getName())) {
      submitted(task, true);
    }
  }

  private static void submitted(Object task, boolean willRun) {
    Binding binding = Scopes.BINDING.get();
    if (task == null || binding.scope == null && !binding.serves()) {
      return;
    }
    TASKS.put(task, binding.handOff());
    Scope scope = Scopes.current();
    if (scope != null && willRun) {
      scope.handedOff(task);
    }
  }

  // Each step of a CompletableFuture is a task, though most are never given to a pool.
  private static boolean isContinuation(Object task) {
    return task.getClass().getName().startsWith("java.util.concurrent.CompletableFuture$")
        && !task.getClass().getName().contains("$Async");
  }

  private static void started(Object task) {
    Binding handed = TASKS.get(task);
    Binding current = Scopes.BINDING.get();
    Scopes.BINDING.set((handed == null ? Binding.unowned() : handed).running(task, current));
    if (handed != null && handed.scope != null) {
      handed.scope.handedOff(task);
    }
  }

  private static void ended(Object task) {
    Binding binding = Scopes.BINDING.get();
    if (binding.task == task && task != null) {
      Scopes.BINDING.set(binding.outer);
      if (binding.scope != null) {
        binding.scope.returned(task);
      }
    }
  }

  private static void threadStarted(Object thread) {
    Scope scope = Scopes.current();
    // A library's threads may idle for ever, and those of a pool count through their tasks.
    if (scope != null && Frames.calledBy(Project::contains, STARTING)) {
      scope.handedOff(thread);
    }
  }
}
