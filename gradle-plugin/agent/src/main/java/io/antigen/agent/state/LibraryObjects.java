package io.antigen.agent.state;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.JdbcTypes;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import java.io.FileDescriptor;
import java.lang.reflect.Modifier;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Classifies a library object by what it references, to tell whether it is safe to restore. */
final class LibraryObjects {
  /** How replays treat a library object in shared state. */
  enum Policy {
    /** It is plain memory, such as a cache or a string writer. */
    RESTORE,
    /** It has a thread or native memory, so replays can only detect that it changed. */
    MONITOR,
    /** It is stateless, or performs I/O, which replays isolate by other means. */
    IGNORE
  }

  // These keep no test data between calls, so their internal caches need no copy.
  private static final Names STATELESS_PACKAGES =
      new Names(
          "ch.qos.logback.",
          "com.atlassian.oai.",
          "com.aventstack.",
          "com.fasterxml.",
          "com.github.fge.",
          "com.github.javafaker.",
          "com.google.gson.",
          "com.google.protobuf.",
          "com.networknt.",
          "com.sun.org.apache.xerces.internal.impl.",
          "com.sun.org.apache.xerces.internal.jaxp.",
          "feign.",
          "groovy.",
          "io.antigen.agent.",
          "io.antigen.shaded.",
          "io.mockk.",
          "io.qameta.",
          "io.restassured.",
          "io.swagger.",
          "java.io.File",
          "java.lang.",
          "java.net.",
          "java.nio.charset.",
          "java.nio.file.",
          "java.security.",
          "java.text.",
          "java.time.",
          "java.util.",
          "javax.",
          "jdk.internal.",
          "kotlin.",
          "net.bytebuddy.",
          "net.datafaker.",
          "okhttp3.",
          "org.apache.commons.logging.",
          "org.apache.hc.",
          "org.apache.http.",
          "org.apache.log4j.",
          "org.apache.logging.",
          "org.assertj.",
          "org.awaitility.",
          "org.codehaus.groovy.",
          "org.everit.",
          "org.hamcrest.",
          "org.junit.",
          "org.mockito.",
          "org.slf4j.",
          "org.yaml.",
          "retrofit2.",
          "sun.nio.fs.",
          "sun.security.",
          "sun.util.",
          "tools.jackson.");
  private static final Pattern STATELESS_NAMES =
      Pattern.compile(".*(Factory|Faker|Formatter|Logger|Mapper|Parser|Schema|Validator)(Impl)?");
  // Within those packages, these keep what a test has set.
  private static final Pattern BUILDER_NAMES =
      Pattern.compile(".*(FormBody|Headers|Request|URI|Url)\\$?Builder(Impl)?");
  private static final Pattern IO_NAMES =
      Pattern.compile(
          ".*(ApplicationContext|BeanFactory|Client|Container|Driver|MockMvc|Server|Template)(Impl)?");
  private static final List<Class<?>> IO_TYPES =
      List.of(
          DatagramSocket.class,
          FileChannel.class,
          FileDescriptor.class,
          NetworkChannel.class,
          Selector.class,
          ServerSocket.class,
          Socket.class);
  private static final List<Class<?>> STATELESS_TYPES =
      List.of(ClassLoader.class, Enum.class, Executor.class, Throwable.class);

  /** What a reference to an instance of a class means for the object that holds it. */
  private enum Category {
    MEMORY,
    STATELESS,
    UNRESTORABLE,
    IO
  }

  private static final ClassValue<Category> CATEGORIES =
      new ClassValue<>() {
        @Override
        protected Category computeValue(Class<?> type) {
          return categorize(type);
        }
      };

  // An object keeps its first policy, so that all copies of it have the same fields.
  private static final Map<Object, Policy> POLICIES = new MapMaker().weakKeys().makeMap();

  private LibraryObjects() {}

  /** Whether the fields that {@code type} declares may hold test data. */
  static boolean mayHoldData(Class<?> type) {
    Category category = CATEGORIES.get(type);
    return category == Category.MEMORY
        || category == Category.UNRESTORABLE && !Thread.class.isAssignableFrom(type);
  }

  static Policy getPolicy(Object object) {
    Policy policy = POLICIES.get(object);
    if (policy != null) {
      return policy;
    }
    Set<Object> visited = Sets.newIdentityHashSet();
    Policy computed = computePolicy(object, visited);
    if (computed == Policy.RESTORE) {
      visited.stream()
          .filter(each -> StateFields.of(each.getClass()).hasLibraryFields())
          .forEach(each -> POLICIES.putIfAbsent(each, computed));
    }
    return POLICIES.computeIfAbsent(object, key -> computed);
  }

  private static Policy computePolicy(Object start, Set<Object> visited) {
    boolean restorable = true;
    Deque<Object> queue = new ArrayDeque<>(List.of(start));
    visited.add(start);
    while (!queue.isEmpty()) {
      Object object = queue.remove();
      Category category = CATEGORIES.get(object.getClass());
      Policy known = POLICIES.get(object);
      if (category == Category.IO || known == Policy.IGNORE) {
        return Policy.IGNORE;
      }
      restorable &= category != Category.UNRESTORABLE && known != Policy.MONITOR;
      for (Object next : known == null ? Shape.readReferences(object) : new Object[0]) {
        if (isInternal(next) && visited.add(next)) {
          queue.add(next);
        }
      }
    }
    return restorable ? Policy.RESTORE : Policy.MONITOR;
  }

  /** What a cache merely stores, such as a DTO, a mock or a response, says nothing of the cache. */
  private static boolean isInternal(Object object) {
    return !Shape.isValue(object)
        && !Project.contains(object.getClass())
        && !Mocks.isMock(object)
        && CATEGORIES.get(object.getClass()) != Category.STATELESS;
  }

  private static Category categorize(Class<?> type) {
    if (type.isArray() || StateFields.isData(type)) {
      return Category.MEMORY;
    } else if (isSubtypeOfAny(type, IO_TYPES)
        || Frames.BUILD_TOOLS.has(type)
        || JdbcTypes.isDatabaseHandle(type)
        || IO_NAMES.matcher(type.getName()).matches()
        // A file stream is in a stateless package, but its holder writes to the file.
        || type.getName().matches("java\\.io\\.File(In|Out)putStream")) {
      return Category.IO;
    } else if (Thread.class.isAssignableFrom(type)) {
      return Category.UNRESTORABLE;
    } else if (STATELESS_PACKAGES.has(type) && !BUILDER_NAMES.matcher(type.getName()).matches()
        || isSubtypeOfAny(type, STATELESS_TYPES)
        || STATELESS_NAMES.matcher(type.getName()).matches()) {
      return Category.STATELESS;
    }
    return hasNativeMethod(type) ? Category.UNRESTORABLE : Category.MEMORY;
  }

  private static boolean isSubtypeOfAny(Class<?> type, List<Class<?>> supertypes) {
    return supertypes.stream().anyMatch(supertype -> supertype.isAssignableFrom(type));
  }

  private static boolean hasNativeMethod(Class<?> type) {
    try {
      return Stream.<Class<?>>iterate(
              type, owner -> owner != null && owner != Object.class, Class::getSuperclass)
          .flatMap(owner -> Arrays.stream(owner.getDeclaredMethods()))
          .anyMatch(method -> Modifier.isNative(method.getModifiers()));
    } catch (LinkageError missingOptionalLibrary) {
      return false;
    }
  }
}
