package io.antigen.agent.junit.jupiter;

import io.antigen.agent.Session;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.record.Step;
import io.antigen.agent.replay.Execution;
import io.antigen.agent.replay.Stage;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ExtensionContext.Store;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * The classes of the Quarkus application that is running. Its tests' class loader closes with it,
 * and a second start may need what a replay may not use, so they are replayed just before it stops.
 */
final class Quarkus implements Execution {
  private static final String EXTENSION = "io.quarkus.test.junit.QuarkusTestExtension";
  private static final String PROFILE = "io.quarkus.test.junit.TestProfile";
  // Where its extension keeps the application, in the engine's store.
  private static final String STATE = "io.quarkus.test.junit.QuarkusTestExtensionState";
  private static final String TYPE = "io.quarkus.testing.type";

  private final Session session;
  private final JupiterExecution execution;
  private final List<Step> classes = new ArrayList<>();
  private Class<?> latest;
  private Store store;
  private Object state;
  private Object type;

  Quarkus(Session session, JupiterExecution execution) {
    this.session = session;
    this.execution = execution;
  }

  /** Each test profile has an application of its own, and since 3.22 a class loader too. */
  synchronized void classStarting(Class<?> testClass) {
    if (state != null
        && isQuarkusTest(testClass)
        && (testClass.getClassLoader() != latest.getClassLoader()
            || !profile(testClass).equals(profile(latest)))) {
      replay();
    }
  }

  synchronized void settingUp(Step step, ExtensionContext context) {
    if (isQuarkusTest(context.getRequiredTestClass())) {
      classes.add(step);
      latest = context.getRequiredTestClass();
      store = context.getRoot().getStore(Namespace.GLOBAL);
    }
  }

  private static boolean isQuarkusTest(Class<?> testClass) {
    return AnnotationSupport.findRepeatableAnnotations(testClass, ExtendWith.class).stream()
        .flatMap(annotation -> Stream.of(annotation.value()))
        .anyMatch(extension -> extension.getName().equals(EXTENSION));
  }

  private static List<Annotation> profile(Class<?> testClass) {
    return Stream.<Class<?>>iterate(testClass, Objects::nonNull, Class::getSuperclass)
        .flatMap(type -> Stream.of(type.getDeclaredAnnotations()))
        .filter(annotation -> annotation.annotationType().getName().equals(PROFILE))
        .limit(1)
        .toList();
  }

  synchronized void classFinished() {
    if (!classes.isEmpty()) {
      state = store.get(STATE);
      type = store.get(TYPE);
      // JUnit closes first what was stored last.
      store.put(Quarkus.class, (Stopping) this::replay);
    }
  }

  private interface Stopping extends Store.CloseableResource, AutoCloseable {
    @Override
    void close();
  }

  private void replay() {
    if (state != null) {
      // Test resources are told of the last failure when they stop.
      Throwable failure = Members.call(state, "getTestErrorCause");
      session.replayEarly(this);
      Members.call(state, "setTestFailed", failure);
      classes.forEach(execution::forget);
    }
    classes.clear();
    state = null;
  }

  @Override
  public List<Step> classes() {
    return execution.classes().stream().filter(classes::contains).toList();
  }

  @Override
  public void reopen(List<Step> wanted, Consumer<Stage> work) {
    execution.reopen(
        wanted,
        stage -> {
          Store second = ((JupiterStage) stage).engineContext().getStore(Namespace.GLOBAL);
          second.put(STATE, state);
          second.put(TYPE, type);
          Thread.currentThread().setContextClassLoader(latest.getClassLoader());
          try {
            work.accept(stage);
          } finally {
            // The real run stops what it has started.
            if (second.get(STATE) == state) {
              second.remove(STATE);
            }
          }
        });
  }
}
