package io.antigen.agent.replay;

import io.antigen.agent.http.Tap;
import io.antigen.agent.record.Step;
import io.antigen.agent.record.Taken;
import io.antigen.protocol.Deviation;
import io.antigen.protocol.Ending;
import io.antigen.protocol.Exchange;
import io.antigen.protocol.Patch;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.util.BitSet;

/** Answers one step's requests from its recording. */
final class ReplayTap implements Tap {
  private final Playback playback;
  private final Take take;
  private final Step step;
  private final Answers answers;
  private final Answers asides;
  private volatile int requests;

  ReplayTap(Playback playback, Take take, Step step) {
    this.playback = playback;
    this.take = take;
    this.step = step;
    BitSet usual = step.concurrent ? null : take.memory.usual.get(step);
    answers = new Answers(step.exchanges, usual);
    asides = new Answers(step.asides, null);
  }

  @Override
  public synchronized Call begin(Request request) {
    playback.check();
    take.limits.progressed();
    boolean aside = Taken.isAside(request);
    int index = (aside ? asides : answers).find(request);
    Deviation.Builder deviation =
        Deviation.newBuilder().setRequest(request).setFollower(playback.follower);
    if (index == Answers.NONE) {
      take.account.deviated(deviation);
      // Whatever the answer, a `finally` block ends by throwing.
      Error pending = take.account.pendingError();
      throw pending != null
          ? pending
          : playback.stop(Ending.ENDING_ERROR, "it sent a request that was not recorded");
    }
    if (aside) {
      return (Replayed) () -> answer(step.asides.get(index), null);
    }
    requests++;
    Taken taken = step.exchanges.get(index);
    if (!Answers.isSame(taken, request) && !take.memory.heedless.contains(step)) {
      take.account.deviated(deviation.setExchange(index));
    }
    if (answers.wasRepeated()) {
      playback.tape().slept(taken.nanos);
      if (answers.repeats() > Limits.MAX_REPEATS) {
        throw playback.stop(
            Ending.ENDING_TIMEOUT,
            "it polled " + Limits.MAX_REPEATS + " times more than it did for real");
      }
    }
    Patch patch = step == take.target ? take.patches.get(index) : null;
    return (Replayed) () -> answer(taken, patch);
  }

  private Response answer(Taken taken, Patch patch) throws IOException {
    Exchange exchange = taken.exchange();
    if (!exchange.hasResponse()) {
      throw taken.error == null
          ? new IOException("No answer came while the test ran")
          : taken.error;
    }
    if (patch == null) {
      return exchange.getResponse();
    }
    take.account.delivered();
    return Patches.apply(patch, exchange.getResponse());
  }

  @Override
  public boolean replaying() {
    return true;
  }

  @Override
  public void broke(Throwable cause) {
    playback.stop(Ending.ENDING_ERROR, "the agent failed to replay a request: " + cause);
  }

  int requests() {
    return requests;
  }

  synchronized BitSet used() {
    return answers.used();
  }
}
