package io.antigen.agent.clients.apache5;

import io.antigen.agent.clients.Headers;
import io.antigen.agent.clients.Messages;
import io.antigen.agent.clients.RequestBody;
import io.antigen.agent.clients.Wire;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.io.entity.AbstractHttpEntity;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.aspectj.lang.ProceedingJoinPoint;

final class Apache5Wire implements Wire<ClassicHttpResponse> {
  private final ProceedingJoinPoint call;
  private final ClassicHttpRequest request;
  private final HttpContext context;
  private RequestBody copy;

  Apache5Wire(ProceedingJoinPoint call) {
    Object[] arguments = call.getArgs();
    this.call = call;
    this.request = (ClassicHttpRequest) arguments[1];
    this.context = (HttpContext) arguments[arguments.length - 1];
  }

  static Request.Builder target(ClassicHttpRequest request) {
    String origin = request.getScheme() + "://" + request.getAuthority();
    return Request.newBuilder()
        .setMethod(request.getMethod())
        .setUrl(Messages.url(origin, request.getPath()));
  }

  @Override
  public Request.Builder requestHead() {
    Request.Builder head = target(request);
    for (Header header : request.getHeaders()) {
      head.addHeaders(Headers.of(header.getName(), header.getValue()));
    }
    return head;
  }

  @Override
  public void writeRequestBody(RequestBody sink) throws IOException {
    HttpEntity entity = request.getEntity();
    if (entity != null && sink.admits(entity.getContentLength())) {
      entity.writeTo(sink);
      copy = sink;
    }
  }

  @Override
  public ClassicHttpResponse send() throws Throwable {
    HttpEntity entity = request.getEntity();
    if (copy != null) {
      request.setEntity(
          new HttpEntityWrapper(entity) {
            @Override
            public void writeTo(OutputStream out) throws IOException {
              copy.writeTo(out);
            }
          });
    }
    try {
      return (ClassicHttpResponse) call.proceed();
    } finally {
      request.setEntity(entity);
    }
  }

  @Override
  public Response.Builder responseHead(ClassicHttpResponse response) {
    Response.Builder head =
        Messages.head(response.getVersion(), response.getCode(), response.getReasonPhrase());
    for (Header header : response.getHeaders()) {
      head.addHeaders(Headers.of(header.getName(), header.getValue()));
    }
    return head;
  }

  @Override
  public InputStream responseBody(ClassicHttpResponse response) throws IOException {
    return response.getEntity() == null ? null : response.getEntity().getContent();
  }

  @Override
  public ClassicHttpResponse withBody(ClassicHttpResponse response, InputStream body) {
    HttpEntity real = response.getEntity();
    response.setEntity(new Incoming(response, body, real.getContentLength(), real.isChunked()));
    return response;
  }

  @Override
  public ClassicHttpResponse rebuild(Response recorded) {
    ClassicHttpResponse response =
        new BasicClassicHttpResponse(recorded.getStatus(), recorded.getReason());
    boolean old = recorded.getProtocol().equals("HTTP/1.0");
    response.setVersion(old ? HttpVersion.HTTP_1_0 : HttpVersion.HTTP_1_1);
    context.setProtocolVersion(response.getVersion());
    recorded.getHeadersList().forEach(it -> response.addHeader(it.getName(), it.getValue()));
    if (Messages.hasBody(request.getMethod(), recorded.getStatus())) {
      InputStream body = recorded.getBody().newInput();
      long length = Messages.declaredLength(recorded);
      response.setEntity(new Incoming(response, body, length, Messages.isChunked(recorded)));
    }
    return response;
  }

  private static final class Incoming extends AbstractHttpEntity {
    private final InputStream body;
    private final long length;

    Incoming(ClassicHttpResponse head, InputStream body, long length, boolean chunked) {
      super(value(head, "Content-Type"), value(head, "Content-Encoding"), chunked);
      this.body = body;
      this.length = length;
    }

    private static String value(ClassicHttpResponse head, String name) {
      return head.containsHeader(name) ? head.getFirstHeader(name).getValue() : null;
    }

    @Override
    public InputStream getContent() {
      return body;
    }

    @Override
    public long getContentLength() {
      return length;
    }

    @Override
    public boolean isStreaming() {
      return true;
    }

    @Override
    public void close() throws IOException {
      body.close();
    }
  }
}
