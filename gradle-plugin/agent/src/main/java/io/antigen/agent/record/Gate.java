package io.antigen.agent.record;

import io.antigen.agent.http.Traffic;
import io.antigen.agent.link.Daemon;
import io.antigen.protocol.AuthorizeRequest;
import io.antigen.protocol.Phase;
import io.antigen.protocol.Request;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** While generated tests are on trial, no request leaves the JVM without the daemon's leave. */
public final class Gate {
  private final Daemon daemon;
  private final boolean guarded;
  private final Queue<Taken> untold = new ConcurrentLinkedQueue<>();

  public Gate(Daemon daemon, boolean guarded) {
    this.daemon = daemon;
    this.guarded = guarded;
    if (guarded) {
      Traffic.tapOthers(
          new LiveTap(this) {
            @Override
            Taken take(Request request) {
              return new Taken(request, Phase.PHASE_BEFORE, "");
            }

            @Override
            void unrecordable(String reason) {}
          });
    }
  }

  boolean isGuarded() {
    return guarded;
  }

  public void admit(Request request) {
    String refusal = guarded ? ask(request) : "";
    if (!refusal.isEmpty()) {
      throw new AssertionError(refusal);
    }
  }

  void answered(Taken taken) {
    if (guarded) {
      untold.add(taken);
    }
  }

  private synchronized String ask(Request request) {
    AuthorizeRequest.Builder question = AuthorizeRequest.newBuilder().setRequest(request);
    for (Taken taken = untold.poll(); taken != null; taken = untold.poll()) {
      question.addAnswered(taken.exchange());
    }
    return daemon.refusal(question.build());
  }
}
