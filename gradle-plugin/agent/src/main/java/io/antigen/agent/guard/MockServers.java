package io.antigen.agent.guard;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.protocol.Ending;
import java.util.List;
import java.util.Objects;

/** A mock server gets no request in a replay, so it cannot say which ones it got. */
final class MockServers {
  private static final String WIRE_MOCK = "com/github/tomakehurst/wiremock/client/";

  private MockServers() {}

  static void install(MethodHooks hooks) {
    hooks.at(
        WIRE_MOCK + "WireMock",
        MockServers::verify,
        "verifyThat(L" + WIRE_MOCK + "CountMatchingStrategy;");
    for (String server :
        List.of("okhttp3/mockwebserver/MockWebServer", "mockwebserver3/MockWebServer")) {
      hooks.before(
          server,
          (self, arguments) -> {
            if (Guard.applies()) {
              Guard.forbid("take a request from a mock server");
            }
          },
          "takeRequest(");
    }
  }

  /** The same question after the same requests has the answer that it had for real. */
  private static Object verify(Object client, Object[] arguments) {
    Scope scope = Scopes.current();
    if (scope == null || arguments[1] == null) {
      return arguments;
    }
    String site = "verify " + Frames.location();
    Object pattern = Members.call(arguments[1], "build");
    long question =
        Objects.hash(scope.requests(), String.valueOf(arguments[0]), pattern.toString());
    if (!(scope instanceof Playback playback)) {
      scope.tape().value(site, question);
      return arguments;
    }
    if (scope.tape().value(site, ~question) != question) {
      throw playback.stop(
          Ending.ENDING_BLOCKED, "it asked WireMock to verify other requests than it did for real");
    }
    return null;
  }
}
