package io.antigen.agent.jvm;

import java.lang.StackWalker.StackFrame;
import java.util.Optional;
import java.util.function.Predicate;

/** Questions about the calling thread's stack. */
public final class Frames {
  public static final StackWalker WALKER =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  public static final Names AGENT =
      new Names("io.antigen.agent.", "io.antigen.shaded.", "java.lang.AntigenBridge");
  public static final Names JDK = new Names("java.", "javax.", "jdk.", "sun.", "com.sun.");
  public static final Names BUILD_TOOLS =
      new Names("org.gradle.", "worker.org.gradle.", "org.apache.maven.", "com.intellij.");

  private Frames() {}

  public static Optional<StackFrame> innermost(Predicate<Class<?>> wanted) {
    return WALKER.walk(
        frames -> frames.filter(frame -> wanted.test(frame.getDeclaringClass())).findFirst());
  }

  public static boolean any(Predicate<Class<?>> wanted) {
    return innermost(wanted).isPresent();
  }

  /** Whether such a class made the hooked call, with only these classes in between. */
  public static boolean calledBy(Predicate<Class<?>> caller, Names between) {
    return innermost(type -> !between.has(type) && !AGENT.has(type))
        .filter(frame -> caller.test(frame.getDeclaringClass()))
        .isPresent();
  }

  /** The innermost line of the project's own code, as File.java:12, or else nothing. */
  public static String location() {
    return innermost(Project::contains).map(frame -> line(frame.toStackTraceElement())).orElse("");
  }

  /** Likewise for where an exception, or else its cause, was thrown. */
  public static String location(Throwable thrown) {
    for (Throwable cause : Throwables.chain(thrown)) {
      for (StackTraceElement frame : cause.getStackTrace()) {
        if (Project.contains(frame.getClassName().replace('.', '/'))) {
          return line(frame);
        }
      }
    }
    return "";
  }

  private static String line(StackTraceElement frame) {
    return frame.getFileName() == null ? "" : frame.getFileName() + ":" + frame.getLineNumber();
  }
}
