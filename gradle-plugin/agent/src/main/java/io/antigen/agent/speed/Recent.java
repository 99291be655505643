package io.antigen.agent.speed;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * A cache of bounded size. One test's replays run together, so recent values are the useful ones.
 */
public final class Recent<K, V> {
  private final Map<K, V> values;

  public Recent(int limit) {
    this.values =
        new LinkedHashMap<>(16, 0.75f, true) {
          @Override
          protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
            return size() > limit;
          }
        };
  }

  synchronized V get(K key) {
    return values.get(key);
  }

  synchronized void put(K key, V value) {
    values.put(key, value);
  }

  /** Computes outside the lock, so parallel tests do not wait for each other. */
  public V get(K key, Function<K, V> compute) {
    V value = get(key);
    if (value == null) {
      value = compute.apply(key);
      put(key, value);
    }
    return value;
  }
}
