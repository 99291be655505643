package io.antigen.agent.junit;

import io.antigen.agent.Session;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.weave.MethodHooks;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Counts the passing tests of frameworks other than JUnit Jupiter, which run untouched. A framework
 * is identified by the id of its JUnit Platform engine, whichever runner started it.
 */
public final class OtherFrameworks {
  private static final String ENGINE_SEGMENT = "[engine:";
  private static final String JUNIT_4 = "junit-vintage";
  private static final String TESTNG = "testng";
  private static final String CUCUMBER = "cucumber";
  // JUnit 4 and TestNG also run without the platform, so their own hooks count their tests.
  private static final Set<String> UNCOUNTED_ENGINES = Set.of("junit-jupiter", JUNIT_4, TESTNG);
  private static final Names CUCUMBER_CLASSES = new Names("io.cucumber.", "cucumber.");
  private static final Names SPOCK_CLASSES = new Names("org.spockframework.");

  private final Session session;
  private final Set<Object> passingDescriptions = Collections.synchronizedSet(new HashSet<>());
  private final Set<String> parentIds = ConcurrentHashMap.newKeySet();

  private OtherFrameworks(Session session) {
    this.session = session;
  }

  public static void install(MethodHooks hooks, Session session) {
    OtherFrameworks frameworks = new OtherFrameworks(session);
    frameworks.installPlatformHook(hooks);
    frameworks.installJunit4Hooks(hooks);
    frameworks.installTestNgHooks(hooks);
  }

  private void installPlatformHook(MethodHooks hooks) {
    hooks.before(
        "org/junit/platform/launcher/core/ExecutionListenerAdapter",
        (listener, arguments) ->
            countPlatformTest(
                Members.call(listener, "getTestIdentifier", arguments[0]), arguments[1]),
        "executionFinished(");
  }

  private void countPlatformTest(Object identifier, Object result) {
    String id = Members.call(identifier, "getUniqueId");
    // A suite's engine comes first, and the test's own last.
    int start = id.lastIndexOf(ENGINE_SEGMENT) + ENGINE_SEGMENT.length();
    String engine = id.substring(start, id.indexOf(']', start));
    if (UNCOUNTED_ENGINES.contains(engine) || !Members.<Boolean>call(identifier, "isTest")) {
      return;
    }
    // Spock reports a data-driven feature as a test, and each of its iterations too.
    Members.<Optional<String>>call(identifier, "getParentId").ifPresent(parentIds::add);
    if (!parentIds.remove(id)) {
      Enum<?> status = Members.call(result, "getStatus");
      session.countUnsupportedTest(engine, status.name().equals("SUCCESSFUL"));
    }
  }

  private void installJunit4Hooks(MethodHooks hooks) {
    String notifier = "org/junit/runner/notification/RunNotifier";
    hooks.before(
        notifier,
        (self, description) -> passingDescriptions.add(description[0]),
        "fireTestStarted(");
    hooks.before(
        notifier,
        (self, failure) -> passingDescriptions.remove(Members.call(failure[0], "getDescription")),
        "fireTestFailure(",
        "fireTestAssumptionFailed(");
    hooks.before(
        notifier,
        (self, description) ->
            session.countUnsupportedTest(
                findJunit4Framework(), passingDescriptions.remove(description[0])),
        "fireTestFinished(");
  }

  private static String findJunit4Framework() {
    if (Frames.any(CUCUMBER_CLASSES::has)) {
      return CUCUMBER;
    }
    return Frames.any(SPOCK_CLASSES::has) ? "spock" : JUNIT_4;
  }

  private void installTestNgHooks(MethodHooks hooks) {
    String runner = "org/testng/TestRunner";
    hooks.before(runner, (self, method) -> countTestNgTest(method[0], true), "addPassedTest(");
    hooks.before(runner, (self, method) -> countTestNgTest(method[0], false), "addFailedTest(");
  }

  private void countTestNgTest(Object method, boolean passed) {
    // TestNG's platform engine discovers tests with a dry run, in which they all pass.
    if (Boolean.getBoolean("testng.mode.dryrun")) {
      return;
    }
    Class<?> testClass = Members.call(method, "getRealClass");
    boolean isScenario =
        Stream.<Class<?>>iterate(testClass, Objects::nonNull, Class::getSuperclass)
            .anyMatch(CUCUMBER_CLASSES::has);
    session.countUnsupportedTest(isScenario ? CUCUMBER : TESTNG, passed);
  }
}
