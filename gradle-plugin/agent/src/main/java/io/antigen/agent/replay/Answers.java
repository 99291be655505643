package io.antigen.agent.replay;

import io.antigen.agent.record.Taken;
import io.antigen.protocol.Header;
import io.antigen.protocol.Request;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/** Finds the recorded exchange that may answer a request. It never invents one. */
final class Answers {
  static final int NONE = -1;

  private final List<Taken> recorded;
  // The writes that a later read depends on. Null if the order of requests means nothing.
  private final BitSet expected;
  private final BitSet used = new BitSet();
  // The reads that have been answered since the last write.
  private final BitSet repeatable = new BitSet();
  private int lastWrite = NONE;
  private int repeats;
  private boolean repeated;

  Answers(List<Taken> recorded, BitSet expected) {
    this.recorded = recorded;
    this.expected = expected;
  }

  int find(Request request) {
    String target = Taken.target(request);
    IntPredicate alike = i -> sameMethod(i, request) && recorded.get(i).target.equals(target);
    boolean read = isRead(request.getMethod());
    int from = read && expected != null ? lastWrite + 1 : 0;
    int to = read ? firstSkippedWrite() : recorded.size();

    int found =
        expected == null
            ? unused(from, to, alike.and(i -> isSame(recorded.get(i), request)))
            : NONE;
    found = found == NONE ? unused(from, to, alike) : found;
    repeated = false;
    if (found == NONE && read) {
      found = last(repeatable, alike);
      repeated = found != NONE;
    }
    if (found == NONE) {
      // The URL may hold a nonce. Whether it is one, or the fault's doing, is the daemon's to say.
      found =
          unused(
              from,
              to,
              i ->
                  sameMethod(i, request)
                      && sameShape(recorded.get(i).target, target)
                      && isExpected(i));
    }
    if (found != NONE) {
      use(found, read);
    }
    return found;
  }

  /** Whether the last answer had been given before. */
  boolean wasRepeated() {
    return repeated;
  }

  int repeats() {
    return repeats;
  }

  BitSet used() {
    return used;
  }

  /** Byte for byte, but for the host and port. */
  static boolean isSame(Taken taken, Request request) {
    Request recorded = taken.exchange().getRequest();
    return taken.target.equals(Taken.target(request))
        && recorded.getBody().equals(request.getBody())
        && (recorded.getHeadersList().equals(request.getHeadersList())
            || headers(recorded).equals(headers(request)));
  }

  private static List<String> headers(Request request) {
    return request.getHeadersList().stream()
        .filter(header -> !header.getName().equalsIgnoreCase("Host"))
        .map((Header header) -> header.getName() + ":" + header.getValue())
        .sorted()
        .toList();
  }

  private void use(int index, boolean read) {
    repeats += repeated ? 1 : 0;
    used.set(index);
    if (read) {
      repeatable.set(index);
    } else if (!recorded.get(index).method.equals("OPTIONS")) {
      repeatable.clear();
      lastWrite = Math.max(lastWrite, index);
    }
  }

  // What was read after a write says nothing about a server that never got that write.
  private int firstSkippedWrite() {
    for (int i = used.nextClearBit(0);
        expected != null && i < recorded.size();
        i = used.nextClearBit(i + 1)) {
      if (expected.get(i) && !isRead(recorded.get(i).method)) {
        return i;
      }
    }
    return recorded.size();
  }

  private int unused(int from, int to, IntPredicate wanted) {
    for (int i = used.nextClearBit(from); i < to; i = used.nextClearBit(i + 1)) {
      if (wanted.test(i)) {
        return i;
      }
    }
    return NONE;
  }

  private static int last(BitSet among, IntPredicate wanted) {
    int i = among.length() - 1;
    while (i >= 0 && !wanted.test(i)) {
      i = among.previousSetBit(i - 1);
    }
    return i;
  }

  private boolean isExpected(int index) {
    return expected == null || expected.get(index);
  }

  private boolean sameMethod(int index, Request request) {
    return recorded.get(index).method.equals(request.getMethod());
  }

  /** The paths differ in one segment at most, and not in the first. */
  private static boolean sameShape(String recorded, String target) {
    String[] one = recorded.split("\\?", 2)[0].split("/", -1);
    String[] other = target.split("\\?", 2)[0].split("/", -1);
    int differences = 0;
    for (int i = 0; i < one.length && one.length == other.length; i++) {
      differences += one[i].equals(other[i]) ? 0 : i < 2 ? 2 : 1;
    }
    return one.length == other.length && differences < 2;
  }

  private static boolean isRead(String method) {
    return method.equals("GET") || method.equals("HEAD");
  }
}
