package io.antigen.agent.candidate;

import java.util.List;

/** Starts the libraries that a candidate will need. It runs none of the project's code. */
final class WarmUp {
  // JUnit is first, since the agent changes no class until it has seen one of JUnit's.
  private static final List<String> CLASSES =
      List.of(
          "org.junit.jupiter.engine.JupiterTestEngine",
          "io.restassured.internal.ValidatableResponseImpl",
          "io.restassured.internal.RestAssuredResponseOptionsGroovyImpl",
          "io.restassured.internal.RestAssuredHttpBuilder",
          "io.restassured.internal.http.EncoderRegistry",
          "org.apache.http.impl.client.DefaultHttpClient");

  private WarmUp() {}

  static void libraries() {
    try {
      for (String name : CLASSES) {
        Class.forName(name);
      }
      Class.forName("io.restassured.RestAssured").getMethod("given").invoke(null);
    } catch (ReflectiveOperationException | LinkageError e) {
      // The project has other libraries, or a test will meet the same error and report it.
    }
  }
}
