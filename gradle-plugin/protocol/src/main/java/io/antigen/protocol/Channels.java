package io.antigen.protocol;

import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.okhttp.OkHttpChannelBuilder;
import io.grpc.stub.MetadataUtils;

/** Connects to the daemon. */
public final class Channels {
  private Channels() {}

  /** The simulation is empty for calls of the Build service. */
  public static ManagedChannel open(int port, String token, String simulation) {
    Metadata headers = new Metadata();
    headers.put(Metadata.Key.of("antigen-token", Metadata.ASCII_STRING_MARSHALLER), token);
    headers.put(
        Metadata.Key.of("antigen-simulation", Metadata.ASCII_STRING_MARSHALLER), simulation);
    return OkHttpChannelBuilder.forAddress("127.0.0.1", port, InsecureChannelCredentials.create())
        // The user's proxy settings are for their API, not for loopback.
        .proxyDetector(address -> null)
        .maxInboundMessageSize(Integer.MAX_VALUE)
        .disableRetry()
        .intercept(MetadataUtils.newAttachHeadersInterceptor(headers))
        .build();
  }
}
