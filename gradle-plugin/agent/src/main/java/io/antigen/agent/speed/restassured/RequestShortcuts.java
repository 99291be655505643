package io.antigen.agent.speed.restassured;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.speed.Caches;
import io.antigen.agent.speed.Memo;
import io.antigen.agent.weave.MethodHooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** RestAssured works out a request's URL seven times over. */
final class RequestShortcuts {
  static final String REQUEST = "io/restassured/internal/RequestSpecificationImpl";

  private RequestShortcuts() {}

  static void install(MethodHooks hooks) {
    Memo.install(hooks, REQUEST, "partiallyApplyPathParams(", RequestShortcuts::urlInputs);
    Memo.install(hooks, REQUEST, "assertCorrectNumberOfPathParams(", RequestShortcuts::urlInputs);
    hooks.at(
        REQUEST, Caches.inReplays(RequestShortcuts::applyClientConfig), "applyHttpClientConfig(");
  }

  private static Object urlInputs(Object request, Object[] arguments) {
    try {
      Object config = Members.get(request, "restAssuredConfig");
      Object encoder = config == null ? null : Members.call(config, "getEncoderConfig");
      return Arrays.asList(
          Arrays.asList(arguments),
          Members.get(request, "baseUri"),
          Members.get(request, "port"),
          Members.get(request, "basePath"),
          Members.get(request, "path"),
          new HashMap<>(Members.<Map<?, ?>>get(request, "namedPathParameters")),
          new ArrayList<>(Members.<List<?>>get(request, "unnamedPathParamsTuples")),
          Members.get(request, "urlEncodingEnabled"),
          encoder == null ? null : Members.call(encoder, "defaultQueryParameterCharset"));
    } catch (LinkageError anotherVersion) {
      return null;
    }
  }

  // The original copies the settings first, which Groovy does through a new method handle.
  private static Object applyClientConfig(Object request, Object[] arguments) {
    Map<Object, Object> chosen = Members.get(request, "httpClientParams");
    Map<?, ?> configured = Members.call(arguments[0], "params");
    configured.forEach(
        (name, value) -> {
          if (!chosen.containsKey(name)) {
            chosen.put(name, value);
          }
        });
    return null;
  }
}
