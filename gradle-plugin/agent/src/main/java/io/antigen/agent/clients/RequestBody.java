package io.antigen.agent.clients;

import com.google.protobuf.ByteString;
import java.io.ByteArrayOutputStream;

/** Takes a copy of a request's body. */
public final class RequestBody extends ByteArrayOutputStream {
  private String problem;

  /** Whether a body of this declared length is to be copied. If not, it must be sent as it is. */
  public boolean admits(long length) {
    if (length > ResponseBody.LIMIT) {
      refuse("it sends a body of more than " + ResponseBody.LIMIT_TEXT);
    }
    return problem == null;
  }

  public void refuse(String reason) {
    problem = reason;
  }

  String problem() {
    admits(count);
    return problem;
  }

  ByteString bytes() {
    return problem() == null ? ByteString.copyFrom(buf, 0, count) : ByteString.EMPTY;
  }
}
