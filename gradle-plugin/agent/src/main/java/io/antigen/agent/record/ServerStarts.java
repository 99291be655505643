package io.antigen.agent.record;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.scope.Servers;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.protocol.StartedServer;
import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;

/** Records how this JVM started servers, from which the daemon tells services apart. */
public final class ServerStarts {
  private static final Map<Integer, Start> BY_PORT = new HashMap<>();
  private static final List<Start> OPEN = new ArrayList<>();
  private static final AtomicInteger LAUNCH_COUNT = new AtomicInteger();

  /**
   * @param callers the library class that bound the socket, then the project's frames
   * @param site `callers`, and an index among the open servers with the same callers and scope
   */
  private record Start(
      ServerSocket socket,
      List<String> callers,
      String site,
      WeakReference<Scope> scope,
      Thread thread,
      Set<String> concurrentSites) {}

  private ServerStarts() {}

  public static void install(MethodHooks hooks) {
    Servers.addBindListener(ServerStarts::addStart);
    hooks.before("java/lang/ProcessImpl", (none, arguments) -> countLaunch(), "start(");
    hooks.before(
        "org/testcontainers/containers/GenericContainer",
        (container, none) -> countLaunch(),
        "doStart(");
    // Netty's native transports bind no ServerSocket.
    hooks.before("io/netty/bootstrap/ServerBootstrap", (self, channel) -> countLaunch(), "init(");
  }

  /** How many processes, containers and Netty servers this JVM has started. */
  static int getLaunchCount() {
    return LAUNCH_COUNT.get();
  }

  /** The server that this JVM last bound to `port`, or null. */
  static synchronized StartedServer findServer(int port) {
    Start start = BY_PORT.get(port);
    return start == null
        ? null
        : StartedServer.newBuilder()
            .setSite(start.site)
            .addAllConcurrentSites(start.concurrentSites)
            .build();
  }

  private static void countLaunch() {
    LAUNCH_COUNT.incrementAndGet();
  }

  private static void addStart(ServerSocket socket) {
    Scope scope = Scopes.origin();
    if (scope == null || scope instanceof Recorder) {
      addStart(socket, findCallers(), scope);
    }
  }

  private static synchronized void addStart(
      ServerSocket socket, List<String> callers, Scope scope) {
    OPEN.removeIf(other -> other.socket.isClosed());
    List<Start> sameScope =
        OPEN.stream().filter(other -> scope != null && other.scope.get() == scope).toList();
    long index = sameScope.stream().filter(other -> other.callers.equals(callers)).count();
    Start start =
        new Start(
            socket,
            callers,
            String.join(" ", callers) + "#" + index,
            new WeakReference<>(scope),
            Thread.currentThread(),
            new TreeSet<>());
    for (Start other : OPEN) {
      // A restart overlaps its predecessor when classes run in parallel, or when a library such as
      // Spring keeps the old server cached. So only the project's code on one thread counts.
      boolean startedByProject = callers.size() > 1 && other.callers.size() > 1;
      if (sameScope.contains(other) || startedByProject && other.thread == start.thread) {
        start.concurrentSites.add(other.site);
        other.concurrentSites.add(start.site);
      }
    }
    OPEN.add(start);
    BY_PORT.put(socket.getLocalPort(), start);
  }

  private static List<String> findCallers() {
    List<String> callers = new ArrayList<>();
    for (StackFrame frame : Frames.WALKER.walk(frames -> frames.toList())) {
      Class<?> type = frame.getDeclaringClass();
      if (callers.isEmpty() && !Frames.AGENT.has(type) && !Frames.JDK.has(type)) {
        callers.add(type.getName());
      }
      if (Project.contains(type)) {
        callers.add(type.getName() + "." + frame.getMethodName() + ":" + frame.getByteCodeIndex());
      }
      // Which test triggers a static initializer depends on the order of the tests.
      if (frame.getMethodName().equals("<clinit>")) {
        break;
      }
    }
    return callers;
  }
}
