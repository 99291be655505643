package io.antigen.agent.tape;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;

/**
 * Where a random value or the time was asked for: the code that called the JDK, and the project's
 * code that led there. With both, a library that draws more on its first use shifts nothing else.
 */
record Site(String kind, Class<?> caller, int callerIndex, Class<?> own, int ownIndex) {
  /**
   * Code whose times and random values mean nothing to a test, or are shared with other threads.
   */
  static final Names UNTAPED =
      Frames.BUILD_TOOLS.and(
          "ch.qos.logback.",
          "com.fasterxml.jackson.",
          // It refuses a stub whose id it has seen before.
          "com.github.tomakehurst.wiremock.",
          "groovy.",
          "io.grpc.",
          "io.netty.",
          "io.qameta.allure.",
          "io.undertow.",
          "java.io.",
          "java.nio.",
          "java.util.concurrent.ConcurrentSkipList",
          "java.util.logging.",
          "net.bytebuddy.",
          "okhttp3.internal.concurrent.",
          "okio.",
          "org.apache.catalina.",
          "org.apache.coyote.",
          "org.apache.groovy.",
          "org.apache.logging.",
          "org.apache.tomcat.",
          "org.aspectj.",
          "org.codehaus.groovy.",
          "org.eclipse.jetty.",
          "org.jacoco.",
          "org.junit.platform.",
          "sun.nio.",
          "sun.security.ssl.",
          "tools.jackson.",
          "wiremock.");

  // Groovy's runtime stands between a Groovy class and whatever it calls.
  private static final Names DISPATCH =
      new Names(
          "groovy.lang.Meta",
          "org.codehaus.groovy.reflection.",
          "org.codehaus.groovy.runtime.",
          "org.codehaus.groovy.vmplugin.");

  /** The site of the hooked call on this thread, or null if it is not to be taped. */
  static Site here(String kind) {
    return Frames.WALKER.walk(frames -> find(kind, frames.iterator()));
  }

  private static Site find(String kind, Iterator<StackFrame> frames) {
    StackFrame caller = null;
    while (frames.hasNext()) {
      StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      if (Project.contains(type)) {
        StackFrame first = caller == null ? frame : caller;
        return new Site(
            kind,
            first.getDeclaringClass(),
            first.getByteCodeIndex(),
            type,
            frame.getByteCodeIndex());
      }
      if (caller != null) {
        if (DISPATCH.has(type) || UNTAPED.has(type)) {
          break;
        }
      } else if (!DISPATCH.has(type)) {
        if (UNTAPED.has(type)) {
          return null;
        }
        caller = Frames.JDK.has(type) || Frames.AGENT.has(type) ? null : frame;
      }
    }
    return caller == null
        ? null
        : new Site(kind, caller.getDeclaringClass(), caller.getByteCodeIndex(), null, 0);
  }

  // A record's own methods are linked on first use, which is slow and may run hooks.
  @Override
  public boolean equals(Object other) {
    return other instanceof Site site
        && kind.equals(site.kind)
        && caller == site.caller
        && callerIndex == site.callerIndex
        && own == site.own
        && ownIndex == site.ownIndex;
  }

  @Override
  public int hashCode() {
    return 31 * (31 * caller.hashCode() + callerIndex) + ownIndex;
  }
}
