package io.antigen.agent.record;

import io.antigen.agent.http.Tap;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;

/** A tap of the real run. */
abstract class LiveTap implements Tap {
  private final Gate gate;

  LiveTap(Gate gate) {
    this.gate = gate;
  }

  abstract Taken take(Request request);

  abstract void unrecordable(String reason);

  @Override
  public Call begin(Request request) {
    gate.admit(request);
    Taken taken = take(request);
    return new Live() {
      @Override
      public void answered(Response response) {
        taken.end(response, null);
        gate.answered(taken);
      }

      @Override
      public void failed(IOException error) {
        taken.end(null, error);
      }

      @Override
      public void unrecordable(String reason) {
        LiveTap.this.unrecordable(reason);
      }
    };
  }

  @Override
  public boolean replaying() {
    return false;
  }

  @Override
  public boolean mayRefuse() {
    return gate.isGuarded();
  }

  @Override
  public void broke(Throwable cause) {
    unrecordable("The agent failed while recording it: " + cause);
  }
}
