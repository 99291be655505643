package io.antigen.agent.candidate;

import io.antigen.agent.record.Gate;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.protocol.Request;
import java.net.http.HttpRequest;

/**
 * The JDK's client follows a redirect before its adapter hears of it, so the gate is asked here.
 */
public final class JdkRedirects {
  private JdkRedirects() {}

  public static void guard(MethodHooks hooks, Gate gate) {
    hooks.atExit(
        "jdk/internal/net/http/RedirectFilter",
        (filter, arguments, result) -> {
          if (result instanceof HttpRequest next) {
            gate.admit(
                Request.newBuilder()
                    .setMethod(next.method())
                    .setUrl(next.uri().toString())
                    .build());
          }
          return result;
        },
        "response(");
  }
}
