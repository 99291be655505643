package io.antigen.agent.guard;

import io.antigen.agent.jvm.Project;
import io.antigen.agent.weave.Bridge;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A tear-down that runs for one fault must leave servers, clients and seed data to the next replay.
 * So its calls that would have a library release them are passed over.
 */
public final class Releases {
  private static volatile Thread sparing;

  private Releases() {}

  /** Runs a tear-down on this thread, without what it releases. */
  public static void spare(Runnable tearDown) {
    sparing = Thread.currentThread();
    try {
      tearDown.run();
    } finally {
      sparing = null;
    }
  }

  static void listen() {
    Bridge.set("releases", (BiPredicate<Object, String>) Releases::spares);
    Bridge.set("releaseReferences", (Consumer<String>) Releases::referredTo);
  }

  private static boolean areSpared() {
    return Thread.currentThread() == sparing;
  }

  /** The project's own `close` may clean up or assert, and AssertJ's asserts. */
  private static boolean spares(Object receiver, String method) {
    return areSpared()
        && receiver != null
        && !receiver.getClass().getName().startsWith("org.assertj.")
        && !isTheProjects(receiver.getClass(), method);
  }

  // A proxy, such as a Feign client, stands for its interfaces.
  private static boolean isTheProjects(Class<?> type, String method) {
    boolean proxy = Proxy.isProxyClass(type);
    if (!proxy && !Project.contains(type)) {
      return false;
    }
    if (!proxy
        && Arrays.stream(type.getDeclaredMethods()).anyMatch(own -> own.getName().equals(method))) {
      return true;
    }
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .anyMatch(parent -> isTheProjects(parent, method));
  }

  /** The calls of a method reference are out of reach, so the tear-down cannot go on. */
  private static void referredTo(String owner) {
    if (areSpared() && !Project.contains(owner)) {
      Guard.forbid("release a " + owner.replace('/', '.'));
    }
  }
}
