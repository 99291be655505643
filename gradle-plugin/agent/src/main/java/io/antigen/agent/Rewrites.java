package io.antigen.agent;

import io.antigen.agent.clients.Clients;
import io.antigen.agent.guard.DatabaseGuard;
import io.antigen.agent.guard.ReleaseCalls;
import io.antigen.agent.isolation.files.SetLengthCalls;
import io.antigen.agent.junit.JupiterHooks;
import io.antigen.agent.junit.OtherFrameworks;
import io.antigen.agent.junit.SpringBeans;
import io.antigen.agent.record.ServerStarts;
import io.antigen.agent.record.UnrecordedClients;
import io.antigen.agent.replay.Unreported;
import io.antigen.agent.replay.Waits;
import io.antigen.agent.scope.Handoffs;
import io.antigen.agent.scope.Servers;
import io.antigen.agent.speed.Caches;
import io.antigen.agent.state.Mocks;
import io.antigen.agent.state.Probes;
import io.antigen.agent.state.Synchronizers;
import io.antigen.agent.tape.Chance;
import io.antigen.agent.tape.ClockCalls;
import io.antigen.agent.tape.Clocks;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.agent.weave.Rewrite;
import java.util.ArrayList;
import java.util.List;

/** Every change that the agent makes to classes, in the order in which they are applied. */
final class Rewrites {
  private Rewrites() {}

  /** Called once, when the JVM first loads a test framework. */
  static List<Rewrite> all(Connection connection) {
    List<Rewrite> rewrites = new ArrayList<>();
    MethodHooks hooks = new MethodHooks();

    // First, so that the cache of woven classes is keyed by a library's own bytes.
    rewrites.add(Clients.intercept(hooks, connection.cache()));
    rewrites.addAll(Caches.install(hooks));

    Session session = new Session(connection, hooks);
    new JupiterHooks(session).install(hooks);
    OtherFrameworks.install(hooks, session);
    SpringBeans.install(hooks);
    Mocks.install(hooks);
    Synchronizers.install(hooks);
    Handoffs.install(hooks);
    Servers.install(hooks);
    ServerStarts.install(hooks);
    UnrecordedClients.install(hooks);
    Chance.install(hooks);
    Clocks.install(hooks);
    Waits.install(hooks);

    Unreported.install(hooks);
    rewrites.add(new Probes());
    rewrites.add(new ReleaseCalls());
    rewrites.add(new ClockCalls());
    rewrites.add(new SetLengthCalls());
    rewrites.add(new DatabaseGuard());
    rewrites.add(hooks);
    return rewrites;
  }
}
