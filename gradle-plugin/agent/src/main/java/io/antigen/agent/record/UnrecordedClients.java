package io.antigen.agent.record;

import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;

/** Notes which test uses an HTTP client that the agent has no adapter for. */
public final class UnrecordedClients {
  // A client id, a class, and a method that runs on the caller's thread for every request.
  private static final String[][] ENTRY_POINTS = {
    {"mock-mvc", "org/springframework/test/web/servlet/MockMvc", "perform("},
    {
      "web-test-client",
      "org/springframework/test/web/reactive/server/DefaultWebTestClient$DefaultRequestBodyUriSpec",
      "exchange("
    },
    {"netty", "reactor/netty/http/client/HttpClientConnect", "connect("},
    {"netty", "io/netty/handler/codec/http/DefaultHttpRequest", "<init>("},
    {"netty", "org/asynchttpclient/DefaultAsyncHttpClient", "executeRequest("},
    {"vertx", "io/vertx/core/http/impl/HttpClientImpl", "request("},
    {"vertx", "io/vertx/ext/web/client/impl/HttpContext", "prepareRequest("},
    {"jetty", "org/eclipse/jetty/client/HttpClient", "newRequest("},
    {"apache-async", "org/apache/hc/client5/http/impl/async/CloseableHttpAsyncClient", "execute("},
    {"apache-async", "org/apache/http/impl/nio/client/CloseableHttpAsyncClient", "execute("},
  };

  private UnrecordedClients() {}

  public static void install(MethodHooks hooks) {
    for (String[] entryPoint : ENTRY_POINTS) {
      hooks.before(entryPoint[1], (client, arguments) -> addClient(entryPoint[0]), entryPoint[2]);
    }
  }

  private static void addClient(String clientId) {
    if (Scopes.likely() instanceof Recorder recorder) {
      recorder.step.unrecordedClients.add(clientId);
    }
  }
}
