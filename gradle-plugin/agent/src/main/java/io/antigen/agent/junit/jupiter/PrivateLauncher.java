package io.antigen.agent.junit.jupiter;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.ConfigurationParameters;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Starts Jupiter with no other engine and no listener. Surefire 2 brings a launcher of version 1.3
 * to any JUnit, so nothing newer than that may be counted on.
 */
final class PrivateLauncher {
  private static final Map<String, String> REPLAY_SETTINGS =
      Map.of(
          "junit.jupiter.execution.parallel.enabled", "false",
          "junit.jupiter.execution.timeout.mode", "disabled",
          "junit.platform.output.capture.stdout", "false",
          "junit.platform.output.capture.stderr", "false",
          "junit.platform.launcher.interceptors.enabled", "false",
          "junit.platform.discovery.issue.severity.critical", "error");
  private static final List<String> ESSENTIAL_SETTINGS =
      List.of(
          "junit.jupiter.conditions.deactivate",
          "junit.jupiter.displayname.generator.default",
          "junit.jupiter.extensions.autodetection.enabled",
          "junit.jupiter.testinstance.lifecycle.default");

  private PrivateLauncher() {}

  static void run(List<? extends Class<?>> classes, ConfigurationParameters real) {
    LauncherConfig.Builder alone =
        LauncherConfig.builder()
            .enableTestEngineAutoRegistration(false)
            .enableTestExecutionListenerAutoRegistration(false)
            .addTestEngines(new JupiterTestEngine());
    LauncherDiscoveryRequestBuilder request =
        LauncherDiscoveryRequestBuilder.request()
            .selectors(classes.stream().map(DiscoverySelectors::selectClass).toList())
            .configurationParameters(REPLAY_SETTINGS);
    try {
      alone.enablePostDiscoveryFilterAutoRegistration(false);
      alone.enableLauncherDiscoveryListenerAutoRegistration(false);
      alone.enableLauncherSessionListenerAutoRegistration(false);
      request.parentConfigurationParameters(real);
    } catch (NoSuchMethodError older) {
      ESSENTIAL_SETTINGS.forEach(
          key -> real.get(key).ifPresent(value -> request.configurationParameter(key, value)));
    }
    LauncherFactory.create(alone.build()).execute(request.build());
  }
}
