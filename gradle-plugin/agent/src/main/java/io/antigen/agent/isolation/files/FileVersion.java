package io.antigen.agent.isolation.files;

import io.antigen.agent.state.StateValue;
import java.util.Objects;

/**
 * One version of a path. Versions that replays made are equal if their content is, whatever their
 * modification times. Times are step sequence numbers.
 */
final class FileVersion implements StateValue {
  final int startTime;
  int endTime;

  /** Null while this is the version in the real file system. */
  FileContent content;

  /** Whether a snapshot may refer to it. */
  volatile boolean observed;

  private final boolean madeByReplay;

  /** The version that is in the real file system from `startTime` on. */
  FileVersion(int startTime) {
    this.startTime = startTime;
    madeByReplay = false;
  }

  /** A version that a replay made. */
  FileVersion(FileContent content) {
    this.content = content;
    startTime = 0;
    madeByReplay = true;
  }

  boolean isMadeByReplay() {
    return madeByReplay;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || other instanceof FileVersion version
            && madeByReplay
            && version.madeByReplay
            && hasContent(version.content);
  }

  @Override
  public int hashCode() {
    return madeByReplay ? content.type().ordinal() : System.identityHashCode(this);
  }

  private boolean hasContent(FileContent other) {
    if (content.type() != other.type()
        || !Objects.equals(content.permissions(), other.permissions())
        || !Objects.equals(content.linkTarget(), other.linkTarget())) {
      return false;
    }
    return content.type() != FileType.FILE
        || content.data() != FileContent.NOT_SAVED && content.data().equals(other.data());
  }
}
