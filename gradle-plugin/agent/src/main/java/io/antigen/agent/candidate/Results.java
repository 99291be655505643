package io.antigen.agent.candidate;

import io.antigen.protocol.RealResult;
import io.antigen.protocol.TestReport;
import io.antigen.protocol.TestResult;
import java.util.Arrays;
import java.util.Objects;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Reports the real results as soon as the last engine has finished, which is before any replay. */
final class Results implements TestExecutionListener {
  private static final int MAX_CAUSES = 3;

  private final Channel channel;
  private final TestReport.Builder report = TestReport.newBuilder();
  private int enginesLeft;

  Results(Channel channel) {
    this.channel = channel;
  }

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan plan) {
    enginesLeft = plan.getRoots().size();
    sendIfDone();
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier test, String reason) {
    report.addResults(
        named(test)
            .setResult(RealResult.REAL_RESULT_SKIPPED)
            .setMessage(Objects.toString(reason, "")));
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult outcome) {
    if (test.isTest() || outcome.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      TestResult.Builder result = named(test);
      result.setResult(
          switch (outcome.getStatus()) {
            case SUCCESSFUL -> RealResult.REAL_RESULT_PASSED;
            case ABORTED -> RealResult.REAL_RESULT_SKIPPED;
            case FAILED -> RealResult.REAL_RESULT_FAILED;
          });
      outcome
          .getThrowable()
          .ifPresent(
              thrown ->
                  result
                      .setMessage(describe(thrown))
                      .setLocation(location(thrown, result.getClassName())));
      report.addResults(result);
    }
    if (test.getParentId().isEmpty()) {
      enginesLeft--;
      sendIfDone();
    }
  }

  private void sendIfDone() {
    if (enginesLeft == 0) {
      channel.send(report.build());
    }
  }

  private static TestResult.Builder named(TestIdentifier test) {
    TestSource source = test.getSource().orElse(null);
    TestResult.Builder result = TestResult.newBuilder();
    test.getTags().forEach(tag -> result.addTags(tag.getName()));
    if (source instanceof MethodSource method) {
      return result.setClassName(method.getClassName()).setMethod(method.getMethodName());
    }
    return result.setClassName(
        source instanceof ClassSource type ? type.getClassName() : test.getDisplayName());
  }

  private static String describe(Throwable thrown) {
    StringBuilder text = new StringBuilder(thrown.toString());
    Throwable cause = thrown.getCause();
    for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
      text.append("\nCaused by: ").append(cause);
    }
    return text.toString();
  }

  /** The innermost line in the package of the test. */
  private static String location(Throwable thrown, String className) {
    String prefix = className.substring(0, className.lastIndexOf('.') + 1);
    return Arrays.stream(thrown.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith(prefix))
        .findFirst()
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .orElse("");
  }
}
