package io.antigen.agent.speed;

import io.antigen.agent.weave.MethodHooks;
import java.util.Arrays;
import java.util.List;

/** What a new HTTP client works out from scratch. RestAssured makes one for each request. */
final class ClientParts {
  private ClientParts() {}

  static void install(MethodHooks hooks) {
    // Each reads the trust store, for connections that a replay never opens.
    for (String contexts :
        List.of(
            "org/apache/http/conn/ssl/SSLContexts",
            "org/apache/http/ssl/SSLContexts",
            "org/apache/hc/core5/ssl/SSLContexts")) {
      byArguments(hooks, contexts, "createDefault(");
    }
    byArguments(hooks, "okhttp3/internal/platform/Platform", "platformTrustManager(");
    byArguments(hooks, "okhttp3/internal/platform/Platform", "newSslSocketFactory(");
    Memo.install(
        hooks,
        "okhttp3/internal/platform/Platform",
        "buildCertificateChainCleaner(",
        (platform, trust) -> List.of(platform, trust[0]));

    // Each searches the whole class path.
    byArguments(hooks, "org/apache/http/util/VersionInfo", "getUserAgent(");
    byArguments(hooks, "org/apache/hc/core5/util/VersionInfo", "getSoftwareInfo(");
  }

  private static void byArguments(MethodHooks hooks, String owner, String signature) {
    Memo.install(hooks, owner, signature, (self, arguments) -> Arrays.asList(arguments));
  }
}
