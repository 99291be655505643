package io.antigen.agent.state;

/** What a test does with what an earlier test has left in a root. */
public enum Use {
  READ,
  /** It adds to a collection, such as a clean-up list, and looks at nothing in it. */
  APPEND,
  OVERWRITE
}
