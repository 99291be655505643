package io.antigen.agent.record;

import io.antigen.agent.link.Daemon;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.Root;
import io.antigen.protocol.Exchange;
import io.antigen.protocol.Recording;
import io.antigen.protocol.TestContext;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** This JVM's real run: starts each step's recorder, and tells the daemon of finished tests. */
public final class RealRun {
  /** The roots that tests have touched, but for those that end with a class. */
  public final Set<Root> roots = ConcurrentHashMap.newKeySet();

  /** Whether JUnit's parallel mode is on. */
  public volatile boolean parallel;

  final Gate gate;
  private final Daemon daemon;
  private final TestContexts contexts = new TestContexts();

  public RealRun(Daemon daemon, Gate gate) {
    this.daemon = daemon;
    this.gate = gate;
  }

  /** The step starts on the calling thread. */
  public Recorder begin(Step step) {
    Recorder recorder = new Recorder(step, this);
    Scopes.push(recorder);
    recorder.findHeldRoots().forEach(recorder::watch);
    return recorder;
  }

  public void report(Step step) {
    step.reported = true;
    List<Taken> taken = List.copyOf(step.exchanges);
    List<Exchange> exchanges = taken.stream().map(Taken::exchange).toList();
    TestContext context = contexts.createContext(step, exchanges);
    daemon.record(step.key, () -> recording(step, exchanges).setContext(context));
    for (int i = 0; i < taken.size(); i++) {
      int index = i;
      taken.get(i).release(exchanges.get(i), () -> daemon.recall(step.key, index));
    }
  }

  private static Recording.Builder recording(Step step, List<Exchange> exchanges) {
    Recording.Builder recording =
        Recording.newBuilder()
            .setClassName(step.name.className())
            .setMethod(step.name.method())
            .addAllInvocation(step.name.invocation())
            .setResult(step.result)
            .addAllExchanges(exchanges)
            .setDurationMillis(TimeUnit.NANOSECONDS.toMillis(step.nanos))
            .setConcurrentlyChangedState(step.concurrentlyChangedState)
            .setUnreplayable(step.unreplayable);
    return step.failure == null ? recording : recording.setFailure(step.failure);
  }
}
