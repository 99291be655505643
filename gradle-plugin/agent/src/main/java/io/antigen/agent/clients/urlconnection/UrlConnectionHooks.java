package io.antigen.agent.clients.urlconnection;

import com.google.common.collect.MapMaker;
import io.antigen.agent.clients.Exchange;
import io.antigen.agent.http.Tap;
import io.antigen.agent.http.Traffic;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import java.util.Map;
import java.util.function.Supplier;

/**
 * `HttpURLConnection`, at the class below it that writes one request and parses one response. In a
 * replay that class parses the recording, from a socket that leads nowhere.
 */
public final class UrlConnectionHooks {
  private static final String CLIENT = "sun/net/www/http/HttpClient";
  private static final String SECURE = "sun/net/www/protocol/https/HttpsClient";
  private static final String WRITE =
      "writeRequests(Lsun/net/www/MessageHeader;Lsun/net/www/http/PosterOutputStream;)";

  /** A request that has been written. A streamed one begins only once its body has been, too. */
  private record Written(Tap tap, UrlConnectionWire wire, Exchange<Object> exchange) {}

  private static final Map<Object, Written> WRITTEN = new MapMaker().weakKeys().makeMap();
  // Set while a hook runs the method that it stands in for.
  private static final ThreadLocal<Boolean> INSIDE = new ThreadLocal<>();

  private UrlConnectionHooks() {}

  public static void install(MethodHooks hooks) {
    hooks.at(CLIENT, UrlConnectionHooks::write, WRITE);
    hooks.at(CLIENT, UrlConnectionHooks::parse, "parseHTTP(");
    hooks.at(
        "sun/net/www/protocol/http/HttpURLConnection",
        UrlConnectionHooks::connect,
        "plainConnect0(");
    Hook offline = inReplay(() -> new OfflineSocket());
    hooks.at(
        "sun/net/NetworkClient",
        (client, arguments) ->
            client.getClass().getName().contains(".Http")
                ? offline.enter(client, arguments)
                : arguments,
        "doConnect(");
    hooks.at("sun/net/www/http/KeepAliveCache", inReplay(() -> null), "get(Ljava/net/URL;");
    hooks.at(SECURE, inReplay(() -> null), "afterConnect(");
    hooks.at(SECURE, inReplay(() -> false), "needsTunneling(");
  }

  private static Hook inReplay(Supplier<Object> result) {
    return (self, arguments) -> {
      Tap tap = Traffic.current();
      return tap != null && tap.replaying() ? result.get() : arguments;
    };
  }

  /** A request that gets no connection is never written. */
  private static Object connect(Object self, Object[] arguments) throws IOException {
    Tap tap = INSIDE.get() == null ? Traffic.current() : null;
    if (tap == null || tap.replaying()) {
      return arguments;
    }
    INSIDE.set(true);
    try {
      return Members.call(self, "plainConnect0");
    } catch (Exception e) {
      if (e instanceof IOException error) {
        HttpURLConnection connection = (HttpURLConnection) self;
        // The method turns into POST only later.
        boolean posts = connection.getDoOutput() && connection.getRequestMethod().equals("GET");
        String method = posts ? "POST" : connection.getRequestMethod();
        URL url = connection.getURL();
        Exchange.unsent(tap, UrlConnectionWire.target(method, url, url.getFile()).build(), error);
      }
      throw e;
    } finally {
      INSIDE.remove();
    }
  }

  private static Object write(Object client, Object[] arguments) throws IOException {
    Tap tap = INSIDE.get() == null ? Traffic.current() : null;
    if (tap != null) {
      UrlConnectionWire wire = new UrlConnectionWire(client, arguments[0], arguments[1]);
      if (!wire.isTunnel()) {
        WRITTEN.put(
            client,
            new Written(
                tap, wire, wire.watchStream(tap.mayRefuse()) ? null : Exchange.begin(tap, wire)));
      }
    }
    return arguments;
  }

  private static Object parse(Object client, Object[] arguments) throws Throwable {
    Written written = WRITTEN.remove(client);
    if (written == null) {
      return arguments;
    }
    written.wire.parseWith(arguments);
    INSIDE.set(true);
    try {
      Exchange<Object> exchange = written.exchange;
      if (exchange == null) {
        exchange = Exchange.begin(written.tap, written.wire);
        written.wire.release();
      }
      return exchange.finish();
    } finally {
      INSIDE.remove();
    }
  }
}
