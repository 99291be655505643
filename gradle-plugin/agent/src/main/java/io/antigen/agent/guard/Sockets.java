package io.antigen.agent.guard;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.replay.Stop;
import io.antigen.agent.scope.Servers;
import io.antigen.agent.weave.MethodHooks;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.function.BiConsumer;

/** In a replay, a socket may lead only to a server in this JVM, even if it is open already. */
final class Sockets {
  private final int daemonPort;

  Sockets(int daemonPort) {
    this.daemonPort = daemonPort;
  }

  void install(MethodHooks hooks) {
    BiConsumer<Object, Object[]> connect =
        guarded((socket, arguments) -> check(arguments[0], null));
    BiConsumer<Object, Object[]> write =
        guarded(
            (channel, arguments) ->
                checkWrite(
                    channel,
                    Members.get(channel, "remoteAddress"),
                    Members.get(channel, "localAddress")));

    String plain = "sun/nio/ch/NioSocketImpl";
    hooks.before(plain, connect, "connect(Ljava/net/SocketAddress;");
    hooks.before(plain, guarded((socket, arguments) -> checkPlain(socket)), "write([BII)");
    String channel = "sun/nio/ch/SocketChannelImpl";
    hooks.before(channel, connect, "connect(", "blockingConnect(");
    hooks.before(channel, write, "write(", "blockingWriteFully(");
    String async = "sun/nio/ch/AsynchronousSocketChannelImpl";
    hooks.before(async, connect, "connect(");
    hooks.before(async, write, "write(Z");
    hooks.before(
        "sun/nio/ch/DatagramChannelImpl",
        guarded((socket, arguments) -> Guard.forbid("send a datagram")),
        "send(",
        "write(",
        "blockingSend(");

    // Netty's native transports go round the JDK.
    for (String netty : List.of("io/netty", "io/grpc/netty/shaded/io/netty")) {
      String head = Names.undoRelocation(netty) + "/channel/DefaultChannelPipeline$HeadContext";
      hooks.before(head, guarded((context, arguments) -> check(arguments[1], null)), "connect(");
      hooks.before(head, guarded((context, arguments) -> checkNetty(context)), "write(");
    }
  }

  private static BiConsumer<Object, Object[]> guarded(BiConsumer<Object, Object[]> check) {
    return (self, arguments) -> {
      if (Guard.applies()) {
        check.accept(self, arguments);
      }
    };
  }

  private void checkPlain(Object socket) {
    InetAddress address = Members.get(socket, "address");
    if (address != null) {
      int local = Members.get(socket, "localport");
      int remote = Members.get(socket, "port");
      checkWrite(socket, new InetSocketAddress(address, remote), new InetSocketAddress(local));
    }
  }

  /** A client would keep the refused bytes in its buffer, and send them with its next command. */
  private void checkWrite(Object socket, Object remote, Object local) {
    try {
      check(remote, local);
    } catch (Stop stop) {
      Members.call(socket, "close");
      throw stop;
    }
  }

  private void checkNetty(Object context) {
    Object channel = Members.call(context, "channel");
    check(Members.call(channel, "remoteAddress"), Members.call(channel, "localAddress"));
  }

  private void check(Object remote, Object local) {
    if (remote instanceof InetSocketAddress peer) {
      boolean inside =
          peer.getPort() == daemonPort
              || Servers.listensOn(peer.getPort())
              || local instanceof InetSocketAddress own && Servers.listensOn(own.getPort());
      if ((!inside || !isThisMachine(peer.getAddress()))
          && !DatabaseGuard.isConnectionMaintenance()) {
        Guard.forbid("use a socket to " + peer.getHostString() + ":" + peer.getPort());
      }
    } else if (remote != null
        && !remote.getClass().getName().matches(".*\\.(local|embedded)\\..*")) {
      Guard.forbid("use the socket " + remote);
    }
  }

  private static boolean isThisMachine(InetAddress address) {
    try {
      return address != null
          && (address.isLoopbackAddress()
              || address.isAnyLocalAddress()
              || NetworkInterface.getByInetAddress(address) != null);
    } catch (SocketException e) {
      return false;
    }
  }
}
