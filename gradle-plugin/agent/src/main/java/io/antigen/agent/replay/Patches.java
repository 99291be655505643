package io.antigen.agent.replay;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.antigen.protocol.Header;
import io.antigen.protocol.Patch;
import io.antigen.protocol.Response;
import java.nio.ByteBuffer;
import java.util.List;

/** Applies the daemon's patches. The client's adapter then fits Content-Length to the body. */
final class Patches {
  private Patches() {}

  static Response apply(Patch patch, Response recorded) {
    Response.Builder response = recorded.toBuilder();
    if (patch.hasStatus()) {
      response.setStatus(patch.getStatus()).clearReason();
    }
    patch
        .getHeaderValuesMap()
        .forEach(
            (index, value) ->
                response.setHeaders(index, recorded.getHeaders(index).toBuilder().setValue(value)));
    if (patch.hasContentType()) {
      List<Header> headers = List.copyOf(response.getHeadersList());
      response.clearHeaders();
      headers.stream()
          .filter(header -> !header.getName().equalsIgnoreCase("Content-Type"))
          .forEach(response::addHeaders);
      response.addHeaders(
          Header.newBuilder().setName("Content-Type").setValue(patch.getContentType()));
    }
    if (patch.getStartsCount() > 0) {
      response.setBody(edit(recorded.getBody(), patch)).setEncodedBody(patch.getEncodedBody());
    }
    return response.build();
  }

  private static ByteString edit(ByteString body, Patch patch) {
    int size = body.size();
    for (int i = 0; i < patch.getStartsCount(); i++) {
      size += patch.getReplacements(i).size() - (patch.getEnds(i) - patch.getStarts(i));
    }
    ByteBuffer edited = ByteBuffer.allocate(size);
    int done = 0;
    for (int i = 0; i < patch.getStartsCount(); i++) {
      body.substring(done, patch.getStarts(i)).copyTo(edited);
      patch.getReplacements(i).copyTo(edited);
      done = patch.getEnds(i);
    }
    body.substring(done).copyTo(edited);
    return UnsafeByteOperations.unsafeWrap(edited.array());
  }
}
