package io.antigen.agent.replay;

import io.antigen.agent.record.Step;
import io.antigen.agent.state.Twins;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What replays have learnt and later ones need. */
final class Memory {
  final Twins twins = new Twins();

  /** Tear-downs that pass whatever the API answers, so that it is no matter what they send. */
  final Set<Step> heedless = ConcurrentHashMap.newKeySet();

  /** The exchanges that each step's first control asked for. A cached login, say, is not one. */
  final Map<Step, BitSet> usual = new ConcurrentHashMap<>();
}
