package io.antigen.agent.isolation.files;

import io.antigen.agent.record.Step;
import io.antigen.agent.scope.Scope;

/** A file that was opened for writing. */
final class OpenFile {
  static final int REAL_RUN = -1;

  final FileNode node;

  /** The generation of the overlay in which it was opened, or else REAL_RUN. */
  final int generation;

  final int openTime = Step.getLatestSequenceNumber();

  /** False once it may be written anywhere but at its end. */
  volatile boolean sequential;

  /** In the real run, the scope and the time of the last write. */
  volatile Scope lastScope;

  volatile int lastWriteTime = -1;

  OpenFile(FileNode node, int generation, boolean sequential) {
    this.node = node;
    this.generation = generation;
    this.sequential = sequential;
  }

  void setRandomAccess() {
    if (sequential) {
      sequential = false;
      lastWriteTime = -1;
    }
  }
}
