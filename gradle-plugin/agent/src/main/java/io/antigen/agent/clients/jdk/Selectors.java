package io.antigen.agent.clients.jdk;

import io.antigen.agent.http.Tap;
import io.antigen.agent.http.Traffic;
import io.antigen.agent.jvm.Members;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * Each client holds a thread and two file descriptors until some seconds after it is collected. A
 * test that makes its own would, over thousands of replays, use up the process's share of both.
 */
final class Selectors {
  private static final int KEPT = 16;
  private static final Queue<Thread> STARTED = new ArrayDeque<>();

  private Selectors() {}

  /** Ends the selectors of all but the last few clients of replays, which need none. */
  static void started(Object client) {
    Tap tap = Traffic.current();
    if (tap == null || !tap.replaying()) {
      return;
    }
    if (!(Members.get(client, "selmgr") instanceof Thread thread)) {
      return;
    }
    synchronized (STARTED) {
      STARTED.add(thread);
      if (STARTED.size() > KEPT) {
        STARTED.remove().interrupt();
      }
    }
  }
}
