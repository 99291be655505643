package io.antigen.agent.clients.apache4;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.http.conn.ClientConnectionManager;
import org.apache.http.conn.ClientConnectionRequest;
import org.apache.http.conn.ConnectionRequest;
import org.apache.http.conn.HttpClientConnectionManager;
import org.apache.http.conn.ManagedClientConnection;

/**
 * A connection manager, its lease and an open connection in one, with no socket behind it. The real
 * manager and the connections in its pool stay untouched.
 */
@SuppressWarnings("deprecation")
final class OfflineConnection implements InvocationHandler {
  private static final Class<?>[] ROLES = {
    ClientConnectionManager.class, ClientConnectionRequest.class, ManagedClientConnection.class
  };
  private static final Class<?>[] NEWER_ROLES = {
    HttpClientConnectionManager.class, ConnectionRequest.class, ManagedClientConnection.class
  };

  private Object route;

  static Object create(Class<?> manager) {
    Class<?>[] roles = manager == ROLES[0] ? ROLES : NEWER_ROLES;
    return Proxy.newProxyInstance(manager.getClassLoader(), roles, new OfflineConnection());
  }

  @Override
  public Object invoke(Object self, Method method, Object[] arguments) {
    switch (method.getName()) {
      case "requestConnection":
        route = arguments[0];
        return self;
      case "getConnection", "get":
        return self;
      case "getRoute":
        return route;
      case "isOpen":
        return true;
      case "toString":
        return "offline";
      default:
        Class<?> type = method.getReturnType();
        return type == boolean.class ? (Object) false : type == int.class ? (Object) 0 : null;
    }
  }
}
