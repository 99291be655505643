package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.weave.MethodHooks;
import java.io.File;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/** A child process is not instrumented, so a file that its command names counts as read. */
final class ProcessArguments {
  // What stands around a path in an option or in a shell's command line.
  private static final String SEPARATORS = "[\\s\"'=@<>|;&]+";

  private ProcessArguments() {}

  static void install(MethodHooks hooks, FileRouter router) {
    hooks.before(
        "java/lang/ProcessBuilder",
        (builder, arguments) -> {
          if (!Guard.applies()) {
            recordReads((ProcessBuilder) builder, router);
          }
        },
        "start([");
  }

  private static void recordReads(ProcessBuilder builder, FileRouter router) {
    builder.command().stream()
        .filter(Objects::nonNull)
        .flatMap(word -> Stream.concat(Stream.of(word), Arrays.stream(word.split(SEPARATORS))))
        .distinct()
        .map(name -> new File(name).isAbsolute() ? name : new File(builder.directory(), name))
        .map(name -> new PathCall(router, name, new Object[0]))
        .forEach(call -> call.routeReceiver(FileAccess.READ, true));
  }
}
