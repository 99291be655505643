package io.antigen.agent.junit.jupiter;

import io.antigen.agent.record.RealRun;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Snapshot;
import io.antigen.agent.state.StaticField;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.engine.descriptor.ClassBasedTestDescriptor;
import org.junit.jupiter.engine.descriptor.MethodBasedTestDescriptor;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.engine.TestDescriptor;

/** A class, test or container while it runs for real. A class is recorded as several steps. */
final class RealNode implements SetUp {
  final Step step;
  final TestDescriptor descriptor;
  private final RealRun run;
  private Recorder recorder;
  // The class's static fields when the running part of its set-up began.
  private Snapshot statics;
  private int reportedParts;

  RealNode(TestDescriptor descriptor, Step parent, RealRun run) {
    this.descriptor = descriptor;
    this.run = run;
    step = Descriptors.step(descriptor, parent);

    recorder = run.begin(step);
    if (step.kind == Kind.CLASS) {
      RUNNING.set(this);
      statics = Snapshot.of(staticFields());
    } else if (step.kind == Kind.DYNAMIC) {
      Descriptors.closure(descriptor).ifPresent(recorder::watch);
    }
  }

  @Override
  public void callbacks(JupiterEngineExecutionContext context) {
    Object[] held = Descriptors.held(context);
    step.held = held.length == 0 ? null : Root.holding(held);
    next(Kind.SETUP, Descriptors.CALLBACKS);
  }

  @Override
  public void method(Method method, Object target, Object[] arguments) {
    next(Kind.SETUP, method.toString());
  }

  @Override
  public void finished() {
    RUNNING.remove();
    endPart(false);
  }

  void tearDown() {
    RUNNING.remove();
    next(Kind.TEARDOWN, Descriptors.TEARDOWN);
  }

  void end(boolean skipped) {
    if (step.kind == Kind.CLASS) {
      RUNNING.remove();
      endPart(skipped);
      descriptor.getChildren().forEach(child -> reportUnrun(child, step));
      return;
    }
    recorder.finish(skipped, List.of());
    if (descriptor.isTest()
        || !step.passed()
        || step.kind == Kind.FACTORY && !step.exchanges.isEmpty()) {
      run.report(step);
    }
  }

  private void next(Kind kind, String id) {
    endPart(false);
    statics = Snapshot.of(kind == Kind.SETUP ? staticFields() : List.of());
    recorder = run.begin(Step.add(kind, id, step.name, step));
  }

  private List<Root> staticFields() {
    return StaticField.allOf(((ClassBasedTestDescriptor) descriptor).getTestClass());
  }

  private void endPart(boolean skipped) {
    if (recorder == null) {
      return;
    }
    Step part = recorder.step;
    List<Root> injected = staticFields();
    // What a base class holds from earlier tests has no twin in a second set-up.
    injected.removeIf(statics::holds);
    if (step.held != null) {
      injected.add(step.held);
    }
    recorder.finish(skipped, injected);
    recorder = null;
    boolean scored = part.kind == Kind.SETUP && !part.exchanges.isEmpty();
    if (scored && part.startedServer) {
      part.unreplayable =
          "It starts a server and calls the API in the same hook. Make the calls in a @BeforeAll method of their own.";
    }
    if (scored || part.failure != null && part.kind != Kind.TEARDOWN) {
      if (++reportedParts > 1) {
        List<Integer> numbers = new ArrayList<>(part.name.invocation());
        numbers.add(reportedParts);
        part.name = new Step.Name(part.name.className(), part.name.method(), numbers);
      }
      run.report(part);
    }
  }

  /** JUnit says nothing of the tests of a class that is disabled or could not be set up. */
  private void reportUnrun(TestDescriptor child, Step parent) {
    if (parent.child(Descriptors.id(child)) != null) {
      return;
    }
    Step unrun = Descriptors.step(child, parent);
    if (child instanceof MethodBasedTestDescriptor) {
      run.report(unrun);
    }
    child.getChildren().forEach(inner -> reportUnrun(inner, unrun));
  }
}
