package io.antigen.agent;

import io.antigen.agent.integrations.surefire.ForkTimeoutTransformer;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.weave.Rewrite;
import io.antigen.agent.weave.Transformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * The entry point. `antigen run` attaches the agent to every JVM that a command starts, build tools
 * included, so nothing happens until a JVM loads a test framework.
 */
public final class Agent {
  private static final AtomicBoolean ATTACHED = new AtomicBoolean();

  private Agent() {}

  public static void premain(String file, Instrumentation instrumentation) {
    if (file == null || ATTACHED.getAndSet(true)) {
      return;
    }
    Internals.use(instrumentation);
    Transformer.install(instrumentation, new Waking(file));
    instrumentation.addTransformer(new ForkTimeoutTransformer(file));
  }

  // Not a lambda: linking the first one would cost every attached JVM some 30 ms.
  private record Waking(String file) implements Supplier<List<Rewrite>> {
    @Override
    public List<Rewrite> get() {
      return Connection.read(Path.of(file)).map(Rewrites::all).orElse(List.of());
    }
  }
}
