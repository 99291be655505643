package io.antigen.agent.guard;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.JdbcTypes;
import io.antigen.agent.state.Mocks;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Methods;
import io.antigen.agent.weave.Rewrite;
import java.sql.SQLException;
import org.objectweb.asm.ClassReader;

/**
 * Keeps replays from every JDBC and R2DBC database. A call is refused on entry to its outermost
 * method, so a pool or a driver is never left in the middle of an operation.
 */
public final class DatabaseGuard implements Rewrite {
  private static final String ANY_CLASS = "*";

  private final MethodHooks hooks = new MethodHooks();

  public DatabaseGuard() {
    addHook(
        DatabaseGuard::refuseOnAnyThread,
        "connect(",
        "create()",
        "deleteRow(",
        "execute",
        "getConnection(",
        "getPooledConnection(",
        "getXAConnection(",
        "insertRow(",
        "updateRow(");
    // Other threads may finish the real run's transactions, and return their connections.
    addHook(
        DatabaseGuard::refuseInReplay,
        "commit(",
        "createStatement(",
        "getMetaData(",
        "isValid(",
        "prepareCall(",
        "prepareStatement(",
        "rollback(",
        "setAutoCommit(");
    // The rest of a tear-down still has to stop the class's servers.
    addHook((handle, arguments) -> Guard.playback() == null ? arguments : null, "close()V");
  }

  /** Whether a pool or a driver, on a thread that no replay started, maintains its connection. */
  static boolean isConnectionMaintenance() {
    return Guard.playback() == null && Frames.any(JdbcTypes::isDatabaseHandle);
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    if (loader == null || name.startsWith("java/")) {
      return null;
    }
    // A driver's interfaces may be its own, but its methods declare or use the standard types.
    return Methods.refersToClass(new ClassReader(bytes), DatabaseGuard::isDatabaseApi)
        ? hooks.apply(loader, ANY_CLASS, bytes)
        : null;
  }

  @Override
  public boolean revisits(Class<?> loaded) {
    return loaded.getClassLoader() != null && JdbcTypes.isDatabaseHandle(loaded);
  }

  private static boolean isDatabaseApi(String name) {
    return name.startsWith("java/sql/")
        || name.startsWith("javax/sql/")
        || name.startsWith("io/r2dbc/");
  }

  private void addHook(Hook hook, String... signatures) {
    hooks.at(
        ANY_CLASS,
        (self, arguments) ->
            Guard.applies() && isRealHandle(self) ? hook.enter(self, arguments) : arguments,
        signatures);
  }

  private static boolean isRealHandle(Object self) {
    return self != null && JdbcTypes.isDatabaseHandle(self.getClass()) && !Mocks.isMock(self);
  }

  /** A server in this JVM may be handling a request that a replay sent through a socket. */
  private static Object refuseOnAnyThread(Object handle, Object[] arguments) {
    Guard.forbid("use a database", message -> new SQLException(message));
    return arguments;
  }

  private static Object refuseInReplay(Object handle, Object[] arguments) {
    return Guard.playback() == null ? arguments : refuseOnAnyThread(handle, arguments);
  }
}
