package io.antigen.agent.replay;

import io.antigen.agent.isolation.files.FileRoot;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.Snapshot;
import io.antigen.protocol.Patch;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One replay: the step that is patched, and any others that have to run with it. */
public final class Take {
  final Step target;
  final Map<Integer, Patch> patches = new HashMap<>();
  final Account account = new Account();
  final Limits limits;
  final Memory memory;

  /** State that only a fault has led to, as it was before. */
  final Snapshot unexpected = new Snapshot();

  /** What its steps have left otherwise in files than their controls did. */
  final Set<FileRoot> changedFiles = new HashSet<>();

  private boolean disturbed;

  Take(Step target, List<Patch> patches, Limits limits, Memory memory) {
    this.target = target;
    this.limits = limits;
    this.memory = memory;
    patches.forEach(patch -> this.patches.put(patch.getExchange(), patch));
  }

  /** The step starts on the calling thread, until {@link Playback#end}. */
  public Playback begin(Step step) {
    Playback playback = new Playback(this, step);
    Scopes.push(playback);
    return playback;
  }

  /**
   * Whether a factory's dynamic test or container has to run in this replay. Of the others than the
   * target, only those do that change something, or that may see what the fault has changed.
   */
  public boolean needs(Step dynamic) {
    if (!dynamic.passed() || account.isOver()) {
      return false;
    }
    if (!dynamic.isRecorded()) {
      // Without a fault it is one that the real run left out, as with an IDE's "run this test".
      return account.isDelivered();
    }
    return dynamic == target
        || !dynamic.pure
        || !dynamic.children().isEmpty()
        || disturbed
        || target.kind != Kind.DYNAMIC
        || target.unit() != dynamic.unit();
  }

  public boolean isFaulted() {
    return account.isDelivered();
  }

  void changedSomething(Step dynamic) {
    disturbed |= dynamic == target || account.isDelivered();
  }
}
