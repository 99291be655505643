package io.antigen.agent.guard;

import io.antigen.agent.Connection;
import io.antigen.agent.isolation.files.FileIsolation;
import io.antigen.agent.weave.MethodHooks;
import java.util.List;
import java.util.function.Consumer;

/** All the guards together: nothing that a replay does is seen or felt outside it. */
public final class Quarantine {
  private final Output output = new Output();
  private final Coverage coverage = new Coverage();

  public Quarantine(Connection connection, MethodHooks hooks) {
    FileIsolation.install(hooks, connection.privateDirectory(), connection.cache());
    output.install(hooks);
    new Sockets(connection.port()).install(hooks);
    MockServers.install(hooks);
    hooks.before(
        "java/lang/ProcessBuilder",
        (builder, arguments) -> {
          if (Guard.applies()) {
            List<String> command = ((ProcessBuilder) builder).command();
            Guard.forbid("start the process " + (command.isEmpty() ? "" : command.get(0)));
          }
        },
        "start([");
    // Such a hook would run after the guards are down.
    hooks.at(
        "java/lang/Runtime",
        (runtime, hook) -> Guard.applies() && !Guard.exempts() ? null : hook,
        "addShutdownHook(");
    hooks.before(
        "java/lang/Runtime",
        (runtime, status) -> {
          if (Guard.applies() && Guard.playback() != null) {
            Guard.forbid("end the JVM");
          }
        },
        "exit(",
        "halt(");
  }

  /**
   * @param suspect hears of what was refused to a thread that no replay is known to have started
   */
  public void around(Consumer<String> suspect, Runnable replays) {
    coverage.begin();
    output.begin();
    Guard.raise(suspect);
    try {
      replays.run();
    } finally {
      Guard.lower();
      output.end();
      FileIsolation.resetOverlay();
      coverage.end();
    }
  }
}
