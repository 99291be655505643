package io.antigen.agent.weave.aspectj;

import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.weave.Rewrite;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Weaves aspects into the classes that are named for them. Starting AspectJ takes seconds, so it
 * sees no other class, and none that has been woven on this machine before.
 */
public final class Aspects implements Rewrite {
  private final Map<String, String> aspects = new HashMap<>();
  private final Map<String, Set<ClassLoader>> defined = new HashMap<>();
  private final WovenCache cache;

  public Aspects(Path cacheFolder) {
    this.cache = new WovenCache(cacheFolder);
  }

  /**
   * @param aspect the name of an aspect that has a static `aspectOf()` and names no library type
   * @param targets internal class names
   */
  public Aspects into(String aspect, String... targets) {
    for (String target : targets) {
      aspects.put(target, aspect);
    }
    return this;
  }

  @Override
  public byte[] apply(ClassLoader loader, String name, byte[] bytes) {
    String aspect = aspects.get(name);
    if (aspect == null) {
      return null;
    }
    requireVisible(aspect, loader);
    Map<String, byte[]> classes =
        cache.get(
            () -> Weaver.weave(loader, aspect, name, bytes), Internals.classFile(aspect), bytes);
    classes.forEach(
        (generated, code) -> {
          if (!generated.equals(name) && isNew(generated, loader)) {
            define(loader, code);
          }
        });
    return classes.get(name);
  }

  // Woven code that cannot link would fail the user's tests.
  private static void requireVisible(String aspect, ClassLoader loader) {
    try {
      Class.forName(aspect, false, loader);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          "its class loader does not delegate to the system's. With Surefire, use -DforkCount=1",
          e);
    }
  }

  // Another agent can have a class transformed again.
  private synchronized boolean isNew(String name, ClassLoader loader) {
    return defined
        .computeIfAbsent(name, key -> Collections.newSetFromMap(new WeakHashMap<>()))
        .add(loader);
  }

  private static void define(ClassLoader loader, byte[] code) {
    MethodType type =
        MethodType.methodType(Class.class, String.class, byte[].class, int.class, int.class);
    try {
      Internals.lookup()
          .findVirtual(ClassLoader.class, "defineClass", type)
          .invoke(loader, (String) null, code, 0, code.length);
    } catch (Throwable thrown) {
      throw Throwables.unchecked(thrown);
    }
  }
}
