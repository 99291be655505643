package io.antigen.agent.clients;

import io.antigen.agent.clients.jdk.JdkHooks;
import io.antigen.agent.clients.urlconnection.UrlConnectionHooks;
import io.antigen.agent.http.ClientCalls;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Rewrite;
import io.antigen.agent.weave.aspectj.Aspects;
import java.nio.file.Path;

/** Where each supported HTTP client is intercepted. */
public final class Clients {
  private static final String PACKAGE = "io.antigen.agent.clients.";

  private Clients() {}

  /**
   * The rewrite for the libraries' clients. AspectJ cannot weave the JDK, whose clients get hooks.
   */
  public static Rewrite intercept(MethodHooks hooks, Path cache) {
    ClientCalls.install(hooks);
    JdkHooks.install(hooks);
    UrlConnectionHooks.install(hooks);
    return new Aspects(cache)
        .into(
            PACKAGE + "apache4.Apache4Aspect",
            "org/apache/http/protocol/HttpRequestExecutor",
            "org/apache/http/impl/client/DefaultRequestDirector",
            "org/apache/http/impl/execchain/MainClientExec",
            "org/apache/http/impl/execchain/MinimalClientExec")
        .into(
            PACKAGE + "apache5.Apache5Aspect",
            "org/apache/hc/client5/http/impl/classic/ConnectExec",
            "org/apache/hc/client5/http/impl/classic/MainClientExec",
            "org/apache/hc/client5/http/impl/classic/MinimalHttpClient")
        .into(
            PACKAGE + "okhttp.OkHttpAspect",
            "okhttp3/internal/http/RetryAndFollowUpInterceptor",
            "okhttp3/internal/connection/ConnectInterceptor",
            "okhttp3/internal/http/CallServerInterceptor");
  }
}
