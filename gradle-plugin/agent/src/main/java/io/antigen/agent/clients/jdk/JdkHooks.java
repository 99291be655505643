package io.antigen.agent.clients.jdk;

import io.antigen.agent.http.Tap;
import io.antigen.agent.http.Traffic;
import io.antigen.agent.weave.MethodHooks;

/** `java.net.http.HttpClient`, at its public methods: what lies below changes with each JDK. */
public final class JdkHooks {
  private static final String CLIENT = "jdk/internal/net/http/HttpClientFacade";

  private JdkHooks() {}

  public static void install(MethodHooks hooks) {
    hooks.at(CLIENT, (client, arguments) -> send(client, arguments, false), "send(");
    hooks.at(CLIENT, (client, arguments) -> send(client, arguments, true), "sendAsync(");
    hooks.after(
        "jdk/internal/net/http/HttpClientImpl",
        (client, none) -> Selectors.started(client),
        "start(");
  }

  private static Object send(Object client, Object[] arguments, boolean async) throws Throwable {
    Tap tap = Traffic.current();
    return tap == null ? arguments : JdkCall.intercept(tap, client, arguments, async);
  }
}
