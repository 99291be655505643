package io.antigen.agent.replay;

/**
 * Ends a replay from inside. The reason has been noted, so it is no matter if a test catches it.
 */
public final class Stop extends Error {
  private static final long serialVersionUID = 1;

  Stop() {
    super("Antigen has stopped this replay", null, false, false);
  }
}
