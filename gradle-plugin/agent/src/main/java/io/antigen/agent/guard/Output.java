package io.antigen.agent.guard;

import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Keeps replays out of logs and reports. Loggers hold on to the streams that they were given, so
 * what replays write is dropped where it would leave the JVM; a test can still capture its own.
 */
final class Output {
  private PrintStream out;
  private PrintStream err;

  void install(MethodHooks hooks) {
    // These stand for System.out in a build tool's JVM, and their frames would count as the tool's.
    Hook dropAll = (self, arguments) -> Guard.applies() ? null : arguments;
    hooks.at("org/gradle/internal/io/LineBufferingOutputStream", dropAll, "write(");
    hooks.at(
        "org/apache/maven/surefire/api/report/ConsoleOutputCapture$ForwardingPrintStream",
        dropAll,
        "write(",
        "print(",
        "println(");
    hooks.at(
        "org/apache/maven/surefire/report/ConsoleOutputCapture$ForwardingPrintStream",
        dropAll,
        "write(",
        "print(",
        "println(");

    // These count what they write, and would start a new file.
    hooks.at("ch/qos/logback/core/rolling/RollingFileAppender", dropAll, "subAppend(");
    hooks.at("org/apache/logging/log4j/core/appender/RollingFileAppender", dropAll, "append(");
    hooks.at(
        "org/apache/logging/log4j/core/appender/RollingRandomAccessFileAppender",
        dropAll,
        "append(");
    hooks.at("org/apache/logging/log4j/core/appender/RandomAccessFileAppender", dropAll, "append(");

    // These hand events to a thread that works for no replay, and so writes to the real file.
    hooks.at("ch/qos/logback/core/AsyncAppenderBase", dropAll, "append(");
    hooks.at("org/apache/log4j/AsyncAppender", dropAll, "append(");
    hooks.at("org/apache/logging/log4j/core/appender/AsyncAppender", dropAll, "append(");
    hooks.at("org/apache/logging/log4j/core/async/AsyncLogger", dropAll, "log(", "logMessage(");
    hooks.at(
        "org/apache/logging/log4j/core/async/AsyncLoggerConfig", dropAll, "logToAsyncDelegate(");
    hooks.at("org/tinylog/core/WritingThread", dropAll, "add(");

    hooks.at("io/qameta/allure/FileSystemResultsWriter", dropAll, "write(");
  }

  void begin() {
    out = System.out;
    err = System.err;
    out.flush();
    err.flush();
    System.setOut(new PrintStream(OutputStream.nullOutputStream()));
    System.setErr(new PrintStream(OutputStream.nullOutputStream()));
  }

  void end() {
    System.setOut(out);
    System.setErr(err);
  }
}
