package io.antigen.agent.state;

import java.util.Map;

/** The system properties as a root: tests use them to pass values on, too. */
final class SystemProperties extends Root {
  static final Root ROOT = new SystemProperties();

  /** One value as a whole, so that the same properties are the same state. */
  record Values(Map<Object, Object> map) implements StateValue {}

  private Values last = new Values(Map.of());

  @Override
  public synchronized Object get() {
    if (!last.map.equals(System.getProperties())) {
      last = new Values(Map.copyOf(System.getProperties()));
    }
    return last;
  }

  @Override
  public synchronized void set(Object value) {
    last = (Values) value;
    System.getProperties().keySet().retainAll(last.map.keySet());
    System.getProperties().putAll(last.map);
  }
}
