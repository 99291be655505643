package io.antigen.agent.isolation.files;

import io.antigen.agent.state.Use;

/** What a system call does with a path. */
enum FileAccess {
  /** Reads whether the path exists, or an attribute other than its size. */
  PROBE(null, Use.READ),
  SIZE(Use.READ, Use.READ),
  /** Opens a file for reading, or lists a directory. */
  READ(Use.READ, Use.READ),
  /** Creates a path that must not exist yet. */
  CREATE(Use.APPEND, Use.READ),
  REPLACE(Use.OVERWRITE, Use.OVERWRITE),
  APPEND(Use.APPEND, Use.OVERWRITE),
  /** May read and write at any position. */
  UPDATE(Use.READ, Use.READ),
  /** Like REPLACE, but the call often fails, and then the old data remains. */
  MOVE_TARGET(Use.APPEND, Use.READ),
  SET_ATTRIBUTE(Use.APPEND, Use.READ),
  DELETE(Use.OVERWRITE, Use.READ);

  /** Null if the call does not depend on the content or change it. */
  final Use contentUse;

  final Use existenceUse;

  FileAccess(Use contentUse, Use existenceUse) {
    this.contentUse = contentUse;
    this.existenceUse = existenceUse;
  }

  boolean isWrite() {
    return this != PROBE && this != SIZE && this != READ;
  }

  boolean usesData() {
    return this == READ || changesExistingData();
  }

  boolean discardsData() {
    return this == REPLACE || this == DELETE;
  }

  boolean changesExistingData() {
    return discardsData() || this == UPDATE || this == MOVE_TARGET;
  }
}
