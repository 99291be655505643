package io.antigen.agent.http;

import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;

/** Tells a client adapter whose call it is looking at. */
public final class Traffic {
  private static volatile Tap others;

  private Traffic() {}

  /** The calling thread's tap, or null when the call is not a test's and must be left alone. */
  public static Tap current() {
    Scope scope = Scopes.likely();
    return scope == null ? others : scope.tap();
  }

  /** Sets the tap for calls that are no test's. */
  public static void tapOthers(Tap tap) {
    others = tap;
  }
}
