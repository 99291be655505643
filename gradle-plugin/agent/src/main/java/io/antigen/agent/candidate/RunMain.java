package io.antigen.agent.candidate;

import static java.util.stream.Collectors.toSet;

import io.antigen.protocol.TestRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs the tests of one request, with the project's own JUnit. With an argument it was started
 * ahead of its request, and warms up meanwhile.
 */
public final class RunMain {
  private RunMain() {}

  public static void main(String[] args) throws IOException {
    Channel channel = new Channel();
    // What tests print must not pass for a report.
    System.setOut(System.err);
    if (args.length > 0) {
      WarmUp.libraries();
    }
    TestRequest request = channel.receive(TestRequest.parser()).orElseThrow();
    Set<String> leftOut = Set.copyOf(request.getLeftOutList());
    ClassNameFilter wanted =
        name -> FilterResult.includedIf(!leftOut.contains(name.split("\\$")[0]));
    Set<Path> folders = request.getClassFoldersList().stream().map(Path::of).collect(toSet());
    int status = 0;
    try {
      LauncherFactory.create()
          .execute(
              LauncherDiscoveryRequestBuilder.request()
                  .selectors(DiscoverySelectors.selectClasspathRoots(folders))
                  .filters(wanted)
                  .build(),
              new Results(channel));
    } catch (RuntimeException | LinkageError error) {
      error.printStackTrace();
      status = 1;
    }
    // Threads that the tests left behind must not keep the JVM alive.
    System.exit(status);
  }
}
