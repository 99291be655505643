package io.antigen.agent.state;

import java.util.Collection;
import java.util.List;
import java.util.Set;

/** A place where tests can leave something for each other. Each place has one instance. */
public abstract class Root {
  // Lets the next test share the last one's copy, or the parts of it that have not changed.
  volatile Graph latest;

  // The sequence number of the latest step at that time.
  private volatile int lastUnscopedReadTime = -1;

  /** Code that runs in no step, such as a server's handler or a JUnit 4 test, reads it. */
  public void recordUnscopedRead(int sequenceNumber) {
    lastUnscopedReadTime = sequenceNumber;
  }

  public boolean hasUnscopedReadSince(int sequenceNumber) {
    return lastUnscopedReadTime >= sequenceNumber;
  }

  public abstract Object get();

  public abstract void set(Object value);

  /** Its name in a message. */
  public String describe() {
    return "a shared object";
  }

  /** The roots through which tests reach it. */
  public Set<Root> wholes() {
    return Set.of(this);
  }

  public static List<Root> wholes(Collection<? extends Root> roots) {
    return roots.stream().flatMap(root -> root.wholes().stream()).toList();
  }

  public boolean leadsTo(Object object) {
    return Graph.of(this).images.stream().anyMatch(image -> image.object() == object);
  }

  /** Whether it holds plain data, as opposed to a client or a server. */
  public boolean holdsData() {
    return Shape.isValue(get()) || Shape.isState(get());
  }

  /** A root for an object that JUnit holds, such as the one instance of a PER_CLASS test class. */
  public static Root holding(Object object) {
    return new Root() {
      private volatile Object held = object;

      @Override
      public Object get() {
        return held;
      }

      @Override
      public void set(Object value) {
        held = value;
      }
    };
  }
}
