package io.antigen.agent.integrations.surefire;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;

/** Installs {@link ForkTimeout} in Maven's own JVM, where the rest of the agent stays inactive. */
public final class ForkTimeoutTransformer implements ClassFileTransformer {
  private final String connectionFile;

  public ForkTimeoutTransformer(String connectionFile) {
    this.connectionFile = connectionFile;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] bytes) {
    return ForkTimeout.FORK_CLIENT.equals(name)
        ? new ForkTimeout(connectionFile).instrumentForkClient(loader, bytes)
        : null;
  }
}
