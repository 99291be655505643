package io.antigen.agent.weave;

import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.link.Notices;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Applies the rewrites to every class, from the moment that the JVM loads a test framework. */
public final class Transformer implements ClassFileTransformer {
  private static final CompletableFuture<Void> REVISITED = new CompletableFuture<>();

  private final Supplier<List<Rewrite>> source;
  private volatile List<Rewrite> rewrites;

  private Transformer(Supplier<List<Rewrite>> source) {
    this.source = source;
  }

  public static void install(Instrumentation instrumentation, Supplier<List<Rewrite>> source) {
    // The JVM runs transformers that can retransform last, so JaCoCo sees unchanged classes.
    instrumentation.addTransformer(new Transformer(source), true);
  }

  /** Returns when the classes that were loaded too early have been changed. */
  public static void awaitRevisits() {
    REVISITED.join();
  }

  /** Applies the rewrites to loaded classes. */
  public static void revisit(Predicate<Class<?>> wanted) {
    Instrumentation instrumentation = Internals.instrumentation();
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (instrumentation.isModifiableClass(loaded) && wanted.test(loaded)) {
        classes.add(loaded);
      }
    }
    if (!retransform(classes)) {
      classes.stream()
          .filter(loaded -> !retransform(List.of(loaded)))
          .forEach(loaded -> Notices.add("The agent could not instrument " + loaded.getName()));
    }
  }

  private static boolean retransform(List<Class<?>> classes) {
    try {
      Internals.instrumentation().retransformClasses(classes.toArray(new Class<?>[0]));
      return true;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      return false;
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    if (name == null || Project.isAgent(name)) {
      return null;
    }
    if (rewrites == null) {
      if (!name.startsWith("org/junit/") && !name.startsWith("org/testng/")) {
        return null;
      }
      wake();
    }
    if (loader != null && !rewrites.isEmpty()) {
      Project.loading(name, domain);
    }
    byte[] current = bytes;
    for (Rewrite rewrite : rewrites) {
      try {
        byte[] changed = rewrite.apply(loader, name, current);
        current = changed == null ? current : changed;
      } catch (RuntimeException | LinkageError e) {
        Notices.add("The agent could not instrument " + name.replace('/', '.') + ": " + e);
      }
    }
    return current == bytes ? null : current;
  }

  private synchronized void wake() {
    if (rewrites == null) {
      rewrites = source.get();
      // The JVM transforms nothing on a thread that is inside a transformer.
      Thread thread = new Thread(this::catchUp, "antigen-revisit");
      thread.setDaemon(true);
      thread.start();
    }
  }

  private void catchUp() {
    try {
      rewrites.forEach(rewrite -> rewrite.owners().forEach(Transformer::loadIfInJdk));
      revisit(loaded -> rewrites.stream().anyMatch(rewrite -> rewrite.revisits(loaded)));
    } finally {
      REVISITED.complete(null);
    }
  }

  // Otherwise a transformer might be the first to use the class, which would then stay unchanged.
  private static void loadIfInJdk(String owner) {
    if (owner.startsWith("java/") || owner.startsWith("sun/")) {
      Class.forName(Object.class.getModule(), owner.replace('/', '.'));
    }
  }
}
