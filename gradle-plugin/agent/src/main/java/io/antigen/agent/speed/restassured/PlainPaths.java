package io.antigen.agent.speed.restassured;

import io.antigen.agent.jvm.Members;
import io.antigen.agent.speed.PathSteps;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Follows paths such as `items[0].owner.name`, `items.id` and `items.size()` without Groovy. All
 * else is left to RestAssured: other syntax, a null on the way, a name that Groovy might take for a
 * property of the map itself.
 */
final class PlainPaths {
  private static final Object UNKNOWN = new Object();
  private static final Set<String> MEMBERS = membersOfMaps();

  private PlainPaths() {}

  /** Stands in for `JSONAssertion.getAsJsonObject(root)`. */
  static Object evaluate(Object assertion, Object[] arguments) {
    String path = Members.get(assertion, "key");
    List<Object> steps = path == null ? List.of() : PathSteps.of(path).orElse(List.of());
    Object value = steps.isEmpty() ? UNKNOWN : arguments[0];
    for (Object step : steps) {
      value = take(step, value);
    }
    return value == UNKNOWN ? arguments : value;
  }

  private static Object take(Object step, Object from) {
    if (step instanceof String name && MEMBERS.contains(name.toLowerCase(Locale.ROOT))) {
      return UNKNOWN;
    }
    if (from instanceof LinkedHashMap<?, ?> map) {
      return step instanceof String ? map.get(step) : step == PathSteps.SIZE ? map.size() : UNKNOWN;
    }
    if (!(from instanceof ArrayList<?> list)) {
      return UNKNOWN;
    }
    if (step instanceof Integer index) {
      return index < list.size() ? list.get(index) : UNKNOWN;
    }
    if (step == PathSteps.SIZE) {
      return list.size();
    }
    List<Object> values = new ArrayList<>(list.size());
    for (Object item : list) {
      if (!(item instanceof Map<?, ?> map)) {
        return UNKNOWN;
      }
      values.add(map.get(step));
    }
    return values;
  }

  private static Set<String> membersOfMaps() {
    Set<String> names = new HashSet<>();
    for (Class<?> leaf : List.of(LinkedHashMap.class, ArrayList.class)) {
      for (Class<?> type = leaf; type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          names.add(field.getName().toLowerCase(Locale.ROOT));
        }
        for (Method method : type.getDeclaredMethods()) {
          if (method.getParameterCount() == 0) {
            names.add(method.getName().replaceFirst("^(get|is)", "").toLowerCase(Locale.ROOT));
          }
        }
      }
    }
    return names;
  }
}
