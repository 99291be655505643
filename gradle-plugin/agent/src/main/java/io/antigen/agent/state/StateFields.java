package io.antigen.agent.state;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.function.Predicate;

/**
 * The instance fields of a class that may hold test data.
 *
 * @param data those of the project's classes and of well-known containers, which are always copied
 * @param dataAndLibrary also those that are copied only if {@link LibraryObjects} allows it
 */
@SuppressWarnings("ArrayRecordComponent")
record StateFields(Field[] data, Field[] dataAndLibrary) {
  private static final Names DATA =
      new Names(
          "ch.qos.logback.core.read.ListAppender",
          "com.fasterxml.jackson.databind.node.",
          "com.google.common.base.Suppliers",
          "com.google.common.collect.",
          "com.google.gson.Json",
          "com.google.gson.internal.LinkedTreeMap",
          "io.mockk.ConstantAnswer",
          "io.mockk.EqMatcher",
          "io.mockk.Invocation",
          "io.mockk.ManyAnswersAnswer",
          "io.mockk.impl.stub.AnswerAnsweringOpportunity",
          "io.mockk.impl.stub.MockKStub",
          "io.mockk.impl.stub.SpyKStub",
          "io.restassured.",
          "java.lang.AbstractStringBuilder",
          "java.lang.StringBu",
          "java.lang.reflect.Proxy",
          "java.net.CookieManager",
          "java.net.InMemoryCookieStore",
          "java.util.",
          "kotlin.Pair",
          "kotlin.SafePublicationLazyImpl",
          "kotlin.SynchronizedLazyImpl",
          "kotlin.UnsafeLazyImpl",
          "kotlin.collections.",
          "kotlin.jvm.internal.Ref",
          "kotlin.properties.",
          "net.minidev.json.JSON",
          "org.apache.commons.lang3.mutable.",
          "org.apache.commons.lang3.tuple.",
          "org.apache.hc.client5.http.cookie.BasicCookieStore",
          "org.apache.hc.core5.http.message.HeaderGroup",
          "org.apache.http.impl.client.BasicCookieStore",
          "org.apache.http.message.AbstractHttpMessage",
          "org.apache.http.message.HeaderGroup",
          "org.assertj.core.api.AbstractSoftAssertions",
          "org.assertj.core.api.DefaultAssertionErrorCollector",
          "org.assertj.core.api.SoftAssertions",
          "org.json.",
          "org.mockito.ArgumentCaptor",
          "org.mockito.internal.handler.",
          "org.mockito.internal.invocation.InterceptedInvocation",
          "org.mockito.internal.invocation.InvocationMatcher",
          "org.mockito.internal.matchers.",
          "org.mockito.internal.stubbing.",
          "org.mockito.internal.verification.DefaultRegisteredInvocations",
          "org.springframework.http.HttpHeaders",
          "org.springframework.util.LinkedCaseInsensitiveMap",
          "org.springframework.util.LinkedMultiValueMap",
          "org.springframework.util.MultiValueMapAdapter",
          "tools.jackson.databind.node.");
  private static final Names NOT_DATA =
      new Names(
          "io.restassured.internal.RestAssuredResponse",
          "io.restassured.internal.ValidatableResponse",
          "io.restassured.internal.http.",
          "io.restassured.internal.path.",
          "io.restassured.path.",
          "java.util.Currency",
          "java.util.Locale",
          "java.util.Random",
          "java.util.ResourceBundle",
          "java.util.Scanner",
          "java.util.ServiceLoader",
          "java.util.Timer",
          "java.util.concurrent.",
          "java.util.jar.",
          "java.util.logging.",
          "java.util.prefs.",
          "java.util.regex.",
          "java.util.stream.",
          "java.util.zip.");
  private static final Names CONCURRENT_DATA =
      new Names(
          "java.util.concurrent.ArrayBlockingQueue",
          "java.util.concurrent.CompletableFuture",
          "java.util.concurrent.Concurrent",
          "java.util.concurrent.CopyOnWrite",
          "java.util.concurrent.CountDownLatch",
          "java.util.concurrent.LinkedBlocking",
          "java.util.concurrent.PriorityBlockingQueue",
          "java.util.concurrent.Semaphore",
          "java.util.concurrent.atomic.");
  // Made on first use, and no part of a map's content.
  private static final Set<String> VIEWS = Set.of("keySet", "entrySet", "values");

  // Groovy's and Mockito's plumbing.
  private static final Set<String> GENERATED_FIELDS = Set.of("metaClass", "mockitoInterceptor");
  // The other fields of these classes are queues of waiting threads.
  private static final Map<Class<?>, String> ONLY_FIELDS =
      Map.of(AbstractQueuedSynchronizer.class, "state", CompletableFuture.class, "result");

  private static final ClassValue<StateFields> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected StateFields computeValue(Class<?> type) {
          Predicate<Class<?>> data = owner -> declaresData(type, owner);
          Predicate<Class<?>> library =
              owner -> LibraryObjects.mayHoldData(type) && LibraryObjects.mayHoldData(owner);
          return new StateFields(listFields(type, data), listFields(type, data.or(library)));
        }
      };
  private static final ClassValue<Field[]> ALL_BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Field[] computeValue(Class<?> type) {
          return listFields(type, owner -> true);
        }
      };

  static StateFields of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  static Field[] listAll(Class<?> type) {
    return ALL_BY_CLASS.get(type);
  }

  boolean hasLibraryFields() {
    return dataAndLibrary.length > data.length;
  }

  static Field[] declaredFields(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError missingOptionalLibrary) {
      return new Field[0];
    }
  }

  private static boolean declaresData(Class<?> type, Class<?> owner) {
    return isData(type)
        ? isData(owner) || ONLY_FIELDS.containsKey(owner)
        : isData(owner) && !NOT_DATA.has(type);
  }

  static boolean isData(Class<?> type) {
    return Project.contains(type)
        || CONCURRENT_DATA.has(type)
        || DATA.has(type) && !NOT_DATA.has(type);
  }

  /** {@code filter} gets the class or superclass that declares the fields. */
  private static Field[] listFields(Class<?> type, Predicate<Class<?>> filter) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      if (filter.test(owner)) {
        addFields(owner, fields);
      }
    }
    return fields.toArray(new Field[0]);
  }

  private static void addFields(Class<?> owner, List<Field> fields) {
    boolean jdkMap = Frames.JDK.has(owner) && Map.class.isAssignableFrom(owner);
    for (Field field : declaredFields(owner)) {
      if (!Modifier.isStatic(field.getModifiers())
          && !GENERATED_FIELDS.contains(field.getName())
          && ONLY_FIELDS.getOrDefault(owner, field.getName()).equals(field.getName())
          && !(jdkMap && VIEWS.contains(field.getName()))) {
        fields.add(Internals.open(field));
      }
    }
  }
}
