package io.antigen.agent.clients.okhttp;

import io.antigen.agent.clients.Headers;
import io.antigen.agent.clients.Messages;
import io.antigen.agent.clients.RequestBody;
import io.antigen.agent.clients.Wire;
import io.antigen.agent.jvm.Members;
import io.antigen.protocol.Header;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import okhttp3.MediaType;
import okhttp3.Protocol;
import org.aspectj.lang.ProceedingJoinPoint;

final class OkHttpWire implements Wire<okhttp3.Response> {
  private final ProceedingJoinPoint call;
  private final okhttp3.Request request;
  private RequestBody copy;

  OkHttpWire(ProceedingJoinPoint call, okhttp3.Request request) {
    this.call = call;
    this.request = request;
  }

  @Override
  public Request.Builder requestHead() {
    return Request.newBuilder()
        .setMethod(request.method())
        .setUrl(request.url().newBuilder().username("").password("").fragment(null).toString())
        .addAllHeaders(list(request.headers()));
  }

  @Override
  public void writeRequestBody(RequestBody sink) throws IOException {
    okhttp3.RequestBody body = request.body();
    if (body != null && body.isDuplex()) {
      sink.refuse("it streams a request and its response at the same time");
    } else if (body != null && sink.admits(body.contentLength())) {
      Streams.write(body, sink);
      copy = sink;
    }
  }

  @Override
  public okhttp3.Response send() throws Throwable {
    okhttp3.RequestBody body = request.body();
    if (copy == null) {
      return (okhttp3.Response) call.proceed();
    }
    // A chain cannot be given another request. This one is OkHttp's own copy of the user's.
    Members.set(
        request, "body", okhttp3.RequestBody.create(body.contentType(), copy.toByteArray()));
    try {
      return (okhttp3.Response) call.proceed();
    } finally {
      Members.set(request, "body", body);
    }
  }

  @Override
  public Response.Builder responseHead(okhttp3.Response response) {
    return Messages.head(response.protocol(), response.code(), response.message())
        .addAllHeaders(list(response.headers()));
  }

  @Override
  public InputStream responseBody(okhttp3.Response response) {
    return Messages.hasBody(request.method(), response.code())
        ? response.body().byteStream()
        : null;
  }

  @Override
  public okhttp3.Response withBody(okhttp3.Response response, InputStream body) {
    okhttp3.ResponseBody real = response.body();
    return response
        .newBuilder()
        .body(Streams.body(real.contentType(), real.contentLength(), body))
        .build();
  }

  @Override
  public okhttp3.Response rebuild(Response recorded) throws IOException {
    okhttp3.Headers.Builder headers = new okhttp3.Headers.Builder();
    recorded.getHeadersList().forEach(it -> headers.addUnsafeNonAscii(it.getName(), it.getValue()));
    String type = headers.get("Content-Type");
    boolean hasBody = Messages.hasBody(request.method(), recorded.getStatus());
    return new okhttp3.Response.Builder()
        .request(request)
        .protocol(Protocol.get(recorded.getProtocol()))
        .code(recorded.getStatus())
        .message(recorded.getReason())
        .headers(headers.build())
        .sentRequestAtMillis(System.currentTimeMillis())
        .receivedResponseAtMillis(System.currentTimeMillis())
        .body(
            Streams.body(
                type == null ? null : MediaType.parse(type),
                hasBody ? Messages.declaredLength(recorded) : 0,
                recorded.getBody().newInput()))
        .build();
  }

  private static List<Header> list(okhttp3.Headers headers) {
    return IntStream.range(0, headers.size())
        .mapToObj(i -> Headers.of(headers.name(i), headers.value(i)))
        .toList();
  }
}
