package io.antigen.agent.link;

import io.antigen.agent.Connection;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.scope.Scopes;
import io.antigen.protocol.AgentGrpc;
import io.antigen.protocol.AgentSettings;
import io.antigen.protocol.AuthorizeRequest;
import io.antigen.protocol.Bodies;
import io.antigen.protocol.Channels;
import io.antigen.protocol.ExchangeKey;
import io.antigen.protocol.FileState;
import io.antigen.protocol.JoinRequest;
import io.antigen.protocol.LeaveRequest;
import io.antigen.protocol.Recording;
import io.antigen.protocol.ReplayBatch;
import io.antigen.protocol.ReplayReport;
import io.antigen.protocol.ReplayReports;
import io.antigen.protocol.TestKey;
import io.grpc.ManagedChannel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * The calls to the daemon, made in order on one thread of their own. If the daemon is gone, the
 * tests run on as if there were no agent.
 */
public final class Daemon {
  private final Executor thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread link = new Thread(null, work, "antigen-link", 0, false);
            link.setContextClassLoader(Daemon.class.getClassLoader());
            link.setDaemon(true);
            return link;
          });
  private final Connection connection;
  private ManagedChannel channel;
  private AgentSettings settings;
  private boolean gone;

  /** Connects in the background, while the test framework starts. */
  public Daemon(Connection connection) {
    this.connection = connection;
    submit(
        () -> {
          Internals.silenceUnsafeWarning();
          stub();
          return null;
        },
        null);
  }

  /** From now on the daemon counts on this JVM to leave. */
  public void join() {
    submit(this::joined, null);
  }

  public void record(String id, Supplier<Recording.Builder> recording) {
    submit(() -> stub().record(recording.get().setKey(key(id)).build()), null);
  }

  public Bodies recall(String id, int exchange) {
    Supplier<Bodies> call =
        () ->
            stub().recall(ExchangeKey.newBuilder().setTest(key(id)).setExchange(exchange).build());
    return Objects.requireNonNull(submit(call, null).join(), "the daemon does not answer");
  }

  public ReplayBatch nextReplays(String id, List<ReplayReport> reports) {
    Supplier<ReplayBatch> call =
        () ->
            stub()
                .nextReplays(
                    ReplayReports.newBuilder().setKey(key(id)).addAllReports(reports).build());
    return submit(call, ReplayBatch.getDefaultInstance()).join();
  }

  /** Why the request may not be sent, or else nothing. */
  public String refusal(AuthorizeRequest request) {
    return submit(() -> stub().authorize(request).getRefusal(), "Antigen's daemon does not answer.")
        .join();
  }

  /** Returns when all that was recorded has arrived. */
  public void flush() {
    submit(() -> null, null).join();
  }

  public void leave(Map<String, Integer> unsupportedTestCounts, List<FileState> fileReads) {
    Supplier<Object> call =
        () ->
            stub()
                .leave(
                    LeaveRequest.newBuilder()
                        .setJvm(joined().getJvm())
                        .addAllNotices(Notices.all())
                        .putAllUnsupportedTestCounts(unsupportedTestCounts)
                        .addAllFileReads(fileReads)
                        .build());
    submit(call, null);
    // A JVM's exit waits 300 ms for any thread that is reading a socket.
    submit(() -> channel.shutdownNow(), null).join();
  }

  /** It connects anew for a shutdown hook that needs leave to send a request. */
  private AgentGrpc.AgentBlockingStub stub() {
    if (channel == null || channel.isShutdown()) {
      channel = Channels.open(connection.port(), connection.token(), connection.simulation());
      channel.getState(true);
    }
    return AgentGrpc.newBlockingStub(channel);
  }

  private AgentSettings joined() {
    if (settings == null) {
      settings =
          stub().join(JoinRequest.newBuilder().setPid(ProcessHandle.current().pid()).build());
    }
    return settings;
  }

  private TestKey key(String id) {
    return TestKey.newBuilder().setJvm(joined().getJvm()).setId(id).build();
  }

  private <T> CompletableFuture<T> submit(Supplier<T> call, T otherwise) {
    CompletableFuture<T> answer = new CompletableFuture<>();
    Scopes.suspend(1);
    try {
      thread.execute(() -> answer(call, otherwise, answer));
    } finally {
      Scopes.suspend(-1);
    }
    return answer;
  }

  private <T> void answer(Supplier<T> call, T otherwise, CompletableFuture<T> answer) {
    Scopes.serve();
    try {
      if (!gone) {
        answer.complete(call.get());
      }
    } catch (RuntimeException | Error e) {
      gone = channel == null || isLost(e);
      Notices.add("A call from the agent to the daemon failed: " + e);
    } finally {
      answer.complete(otherwise);
    }
  }

  private static boolean isLost(Throwable error) {
    return error instanceof StatusRuntimeException failed
        && failed.getStatus().getCode() == Status.Code.UNAVAILABLE;
  }
}
