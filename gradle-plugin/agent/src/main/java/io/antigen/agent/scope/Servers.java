package io.antigen.agent.scope;

import io.antigen.agent.weave.MethodHooks;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** The servers that listen in this JVM. */
public final class Servers {
  private static final Map<Integer, ServerSocket> BY_PORT = new ConcurrentHashMap<>();
  private static final List<Consumer<ServerSocket>> BIND_LISTENERS = new CopyOnWriteArrayList<>();

  private Servers() {}

  public static void install(MethodHooks hooks) {
    String plain = "java/net/ServerSocket";
    String channel = "sun/nio/ch/ServerSocketChannelImpl";
    hooks.after(
        plain, (self, arguments) -> bound((ServerSocket) self), "bind(Ljava/net/SocketAddress;I)");
    hooks.after(channel, (self, arguments) -> bound((ServerSocketChannel) self), "bind(");
    hooks.before(plain, (self, none) -> Scopes.serve(), "accept(");
    hooks.before(channel, (self, none) -> Scopes.serve(), "accept(");
  }

  public static void addBindListener(Consumer<ServerSocket> listener) {
    BIND_LISTENERS.add(listener);
  }

  public static boolean listensOn(int port) {
    ServerSocket server = BY_PORT.get(port);
    return server != null && isOpen(server);
  }

  public static boolean isOpen(Object server) {
    return !((ServerSocket) server).isClosed();
  }

  private static void bound(ServerSocketChannel channel) {
    try {
      if (channel.getLocalAddress() instanceof InetSocketAddress) {
        bound(channel.socket());
      }
    } catch (IOException expected) {
      // It has been closed again already.
    }
  }

  private static void bound(ServerSocket server) {
    BY_PORT.put(server.getLocalPort(), server);
    BIND_LISTENERS.forEach(listener -> listener.accept(server));
    Scope scope = Scopes.current();
    if (scope != null) {
      scope.bound(server);
    }
  }
}
