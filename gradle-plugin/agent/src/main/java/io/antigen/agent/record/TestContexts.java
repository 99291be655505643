package io.antigen.agent.record;

import io.antigen.agent.jvm.Project;
import io.antigen.protocol.Exchange;
import io.antigen.protocol.StartedServer;
import io.antigen.protocol.TestContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Collects the facts about a test that identify its module and the services that it calls. */
final class TestContexts {
  private static final Pattern ADDRESS_VALUE =
      Pattern.compile("https?://\\S+|([\\w.-]+:)?\\d{2,5}");
  private static final Pattern URL_PORT = Pattern.compile("\\w+://[^/?#]*:(\\d{1,5})(?=[/?#]|$)");

  private final Map<String, String> addressSettings = new HashMap<>();

  /** Call it before the first test, which may set system properties of its own. */
  TestContexts() {
    for (Map<?, ?> settings : List.of(System.getenv(), System.getProperties())) {
      for (Map.Entry<?, ?> setting : settings.entrySet()) {
        if (setting.getValue() instanceof String value && ADDRESS_VALUE.matcher(value).matches()) {
          addressSettings.put(setting.getKey().toString(), value);
        }
      }
    }
  }

  TestContext createContext(Step step, List<Exchange> exchanges) {
    TestContext.Builder context =
        TestContext.newBuilder()
            .setTaskDirectory(System.getProperty("org.gradle.internal.worker.tmpdir", ""))
            .putAllAddressSettings(addressSettings)
            .setClassDirectory(Project.getTestClassOrigin(step.topClass().name.className()))
            .setLaunchCount(ServerStarts.getLaunchCount())
            .addAllUnrecordedClients(step.unrecordedClients);
    for (Exchange exchange : exchanges) {
      Matcher url = URL_PORT.matcher(exchange.getRequest().getUrl());
      int port = url.lookingAt() ? Integer.parseInt(url.group(1)) : 0;
      StartedServer server = ServerStarts.findServer(port);
      if (server != null) {
        context.putStartedServers(port, server);
      }
    }
    return context.build();
  }
}
