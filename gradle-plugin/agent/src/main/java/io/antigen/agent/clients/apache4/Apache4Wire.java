package io.antigen.agent.clients.apache4;

import io.antigen.agent.clients.Headers;
import io.antigen.agent.clients.Messages;
import io.antigen.agent.clients.RequestBody;
import io.antigen.agent.clients.Wire;
import io.antigen.protocol.Request;
import io.antigen.protocol.Response;
import java.io.IOException;
import java.io.InputStream;
import org.apache.http.Header;
import org.apache.http.HttpEntity;
import org.apache.http.HttpEntityEnclosingRequest;
import org.apache.http.HttpHost;
import org.apache.http.HttpRequest;
import org.apache.http.HttpResponse;
import org.apache.http.StatusLine;
import org.apache.http.entity.BasicHttpEntity;
import org.apache.http.entity.ByteArrayEntity;
import org.apache.http.message.BasicHttpEntityEnclosingRequest;
import org.apache.http.message.BasicHttpResponse;
import org.apache.http.message.BasicLineParser;
import org.apache.http.protocol.HttpContext;
import org.apache.http.protocol.HttpCoreContext;
import org.aspectj.lang.ProceedingJoinPoint;

final class Apache4Wire implements Wire<HttpResponse> {
  private final ProceedingJoinPoint call;
  private final Object[] arguments;
  private final HttpRequest request;
  private final HttpContext context;

  Apache4Wire(ProceedingJoinPoint call) {
    this.call = call;
    this.arguments = call.getArgs();
    this.request = (HttpRequest) arguments[0];
    this.context = (HttpContext) arguments[2];
  }

  static Request.Builder target(String origin, HttpRequest request) {
    return Request.newBuilder()
        .setMethod(request.getRequestLine().getMethod())
        .setUrl(Messages.url(origin, request.getRequestLine().getUri()));
  }

  @Override
  public Request.Builder requestHead() {
    HttpHost host = (HttpHost) context.getAttribute(HttpCoreContext.HTTP_TARGET_HOST);
    Request.Builder head = target(host.toURI(), request);
    for (Header header : request.getAllHeaders()) {
      head.addHeaders(Headers.of(header.getName(), header.getValue()));
    }
    return head;
  }

  @Override
  @SuppressWarnings("deprecation")
  public void writeRequestBody(RequestBody sink) throws IOException {
    HttpEntity entity = request instanceof HttpEntityEnclosingRequest it ? it.getEntity() : null;
    if (entity != null && sink.admits(entity.getContentLength())) {
      entity.writeTo(sink);
      // An entity may be good for one reading only. The headers already say how to frame it.
      HttpEntityEnclosingRequest copy =
          new BasicHttpEntityEnclosingRequest(request.getRequestLine());
      copy.setHeaders(request.getAllHeaders());
      copy.setParams(request.getParams());
      copy.setEntity(new ByteArrayEntity(sink.toByteArray()));
      arguments[0] = copy;
    }
  }

  @Override
  public HttpResponse send() throws Throwable {
    return (HttpResponse) call.proceed(arguments);
  }

  @Override
  public Response.Builder responseHead(HttpResponse response) {
    StatusLine line = response.getStatusLine();
    Response.Builder head =
        Messages.head(line.getProtocolVersion(), line.getStatusCode(), line.getReasonPhrase());
    for (Header header : response.getAllHeaders()) {
      head.addHeaders(Headers.of(header.getName(), header.getValue()));
    }
    return head;
  }

  @Override
  public InputStream responseBody(HttpResponse response) throws IOException {
    return response.getEntity() == null ? null : response.getEntity().getContent();
  }

  @Override
  public HttpResponse withBody(HttpResponse response, InputStream body) {
    BasicHttpEntity entity = new BasicHttpEntity();
    entity.setContent(body);
    entity.setContentLength(response.getEntity().getContentLength());
    entity.setChunked(response.getEntity().isChunked());
    entity.setContentType(response.getFirstHeader("Content-Type"));
    entity.setContentEncoding(response.getFirstHeader("Content-Encoding"));
    response.setEntity(entity);
    return response;
  }

  @Override
  public HttpResponse rebuild(Response recorded) {
    context.setAttribute(HttpCoreContext.HTTP_REQ_SENT, true);
    HttpResponse response =
        new BasicHttpResponse(
            BasicLineParser.parseProtocolVersion(recorded.getProtocol(), null),
            recorded.getStatus(),
            recorded.getReason());
    recorded.getHeadersList().forEach(it -> response.addHeader(it.getName(), it.getValue()));
    if (!Messages.hasBody(request.getRequestLine().getMethod(), recorded.getStatus())) {
      return response;
    }
    BasicHttpEntity framing = new BasicHttpEntity();
    framing.setContentLength(Messages.declaredLength(recorded));
    framing.setChunked(Messages.isChunked(recorded));
    response.setEntity(framing);
    return withBody(response, recorded.getBody().newInput());
  }
}
