package io.antigen.agent.scope;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Names;

/** On whose behalf a thread works at the moment. Only that thread uses it. */
final class Binding {
  private static final Names SERVERS =
      new Names(
          "com.github.tomakehurst.wiremock.http.",
          "io.grpc.internal.Server",
          "io.netty.",
          "io.undertow.",
          "io.vertx.",
          "mockwebserver3.",
          "okhttp3.mockwebserver.",
          "org.apache.catalina.",
          "org.apache.tomcat.",
          "org.eclipse.jetty.",
          "org.glassfish.grizzly.",
          "org.springframework.scheduling.",
          "sun.net.httpserver.",
          "wiremock.org.eclipse.jetty.");

  /** Null if no test started the thread or the task. */
  final Scope scope;

  /** JUnit itself runs the test on this thread. */
  final boolean own;

  final Object task;
  final Binding outer;
  int requestsAtHandOff;
  int suspensions;
  private Boolean serving;

  private Binding(Scope scope, boolean own, Boolean serving, Object task, Binding outer) {
    this.scope = scope;
    this.own = own;
    this.serving = serving;
    this.task = task;
    this.outer = outer;
  }

  static Binding unowned() {
    return new Binding(null, false, null, null, null);
  }

  static Binding own(Scope scope, Binding outer) {
    return new Binding(scope, true, false, null, outer);
  }

  /** What a thread or a task that this thread starts begins with. */
  Binding handOff() {
    if (serves()) {
      return new Binding(null, false, true, null, null);
    }
    Binding handed = new Binding(suspensions > 0 ? null : scope, false, null, null, null);
    handed.requestsAtHandOff = handed.scope == null ? 0 : scope.requests();
    return handed;
  }

  /** A handed-off binding, on the thread that runs the task. */
  Binding running(Object started, Binding current) {
    Binding running = new Binding(scope, false, serving, started, current);
    running.requestsAtHandOff = requestsAtHandOff;
    return running;
  }

  Binding adoptedBy(Scope test) {
    return new Binding(test, false, false, task, outer);
  }

  /** A server's threads are often started by a test, but what they do is not the test's doing. */
  boolean serves() {
    if (serving == null) {
      // The walk may load classes, which may run hooks that ask again.
      serving = true;
      serving = Frames.any(SERVERS::has);
    }
    return serving;
  }

  void markServing() {
    serving = !own;
  }
}
