package io.antigen.agent.junit.jupiter;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.state.Root;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.engine.descriptor.ClassBasedTestDescriptor;
import org.junit.jupiter.engine.descriptor.MethodBasedTestDescriptor;
import org.junit.jupiter.engine.descriptor.TestFactoryTestDescriptor;
import org.junit.jupiter.engine.descriptor.TestTemplateInvocationTestDescriptor;
import org.junit.jupiter.engine.execution.JupiterEngineExecutionContext;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;

/** Reads Jupiter's descriptors and contexts. */
final class Descriptors {
  /** The ids of the parts of a class that are not methods. */
  static final String CALLBACKS = "callbacks";

  static final String TEARDOWN = "teardown";

  private Descriptors() {}

  /** Unique among its siblings. */
  static String id(TestDescriptor descriptor) {
    UniqueId.Segment segment = descriptor.getUniqueId().getLastSegment();
    return segment.getType() + ":" + segment.getValue();
  }

  static Step step(TestDescriptor descriptor, Step parent) {
    List<Integer> invocation =
        new ArrayList<>(parent == null ? List.of() : parent.name.invocation());
    String value = descriptor.getUniqueId().getLastSegment().getValue();
    if (value.startsWith("#")) {
      invocation.add(Integer.valueOf(value.substring(1)));
    }
    Step.Name name;
    if (descriptor instanceof ClassBasedTestDescriptor type) {
      name = new Step.Name(type.getTestClass().getName(), "<setup>", invocation);
    } else if (descriptor instanceof MethodBasedTestDescriptor method) {
      name =
          new Step.Name(
              method.getTestClass().getName(), method.getTestMethod().getName(), invocation);
    } else {
      name = new Step.Name(parent.name.className(), parent.name.method(), invocation);
    }
    Step step = Step.add(kind(descriptor, parent), id(descriptor), name, parent);
    step.mayRetry = isOfAnExtension(descriptor);
    return step;
  }

  private static Kind kind(TestDescriptor descriptor, Step parent) {
    if (descriptor instanceof ClassBasedTestDescriptor) {
      return Kind.CLASS;
    } else if (descriptor instanceof TestFactoryTestDescriptor) {
      return Kind.FACTORY;
    } else if (parent.kind == Kind.FACTORY || parent.kind == Kind.DYNAMIC) {
      return Kind.DYNAMIC;
    }
    return descriptor.isTest() ? Kind.TEST : Kind.TEMPLATE;
  }

  static boolean isBeforeAll(Method method) {
    return AnnotationSupport.isAnnotated(method, BeforeAll.class);
  }

  /** An invocation of a template that is not one of JUnit's own, such as a retrying test. */
  private static boolean isOfAnExtension(TestDescriptor descriptor) {
    return descriptor instanceof TestTemplateInvocationTestDescriptor invocation
        && Stream.of(invocation.getTestMethod().getAnnotations())
            .map(annotation -> annotation.annotationType().getSimpleName())
            .noneMatch(name -> name.equals("ParameterizedTest") || name.equals("RepeatedTest"));
  }

  /** What JUnit keeps for a whole class and the project's code can change. */
  static Object[] held(JupiterEngineExecutionContext context) {
    return Stream.concat(
            context.getExtensionContext().getTestInstance().stream(),
            context.getExtensionRegistry().stream(Extension.class)
                .filter(each -> Project.contains(each.getClass())))
        .toArray();
  }

  /** What a dynamic test has captured. */
  static Optional<Root> closure(TestDescriptor dynamic) {
    return dynamic.isTest()
        ? Optional.of(
            Root.holding(Members.<DynamicTest>get(dynamic, "dynamicTest").getExecutable()))
        : Optional.empty();
  }
}
