package io.antigen.agent.speed.restassured;

import java.util.List;
import java.util.Map;

/** Reads the structure of a JSON object or array. It throws at anything doubtful. */
abstract class JsonReader {
  private static final int MAX_DEPTH = 200;

  private final String text;
  private int at;

  JsonReader(String text) {
    this.text = text;
  }

  /** The value of a number, or of a string with escapes. It throws if the token is neither. */
  abstract Object literal(String token);

  abstract Map<String, Object> newMap() throws ReflectiveOperationException;

  abstract List<Object> newList() throws ReflectiveOperationException;

  Object document() throws ReflectiveOperationException {
    require(peek() == '{' || peek() == '[');
    Object value = value(0);
    require(text.substring(at).isBlank());
    return value;
  }

  private Object value(int depth) throws ReflectiveOperationException {
    require(depth < MAX_DEPTH);
    if (skip('{')) {
      Map<String, Object> map = newMap();
      for (boolean more = !skip('}'); more; more = continues('}')) {
        String key = string();
        require(skip(':'));
        map.put(key, value(depth + 1));
      }
      return map;
    }
    if (skip('[')) {
      List<Object> list = newList();
      for (boolean more = !skip(']'); more; more = continues(']')) {
        list.add(value(depth + 1));
      }
      return list;
    }
    return peek() == '"' ? string() : word();
  }

  private boolean continues(char close) {
    boolean more = skip(',');
    require(more || skip(close));
    return more;
  }

  private String string() {
    require(skip('"'));
    int start = at;
    boolean plain = true;
    for (char next; (next = text.charAt(at++)) != '"'; ) {
      plain &= next != '\\' && next >= ' ';
      at += next == '\\' ? 1 : 0;
    }
    return plain ? text.substring(start, at - 1) : (String) literal(text.substring(start - 1, at));
  }

  private Object word() {
    int start = at;
    while (",]} \t\r\n".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    String word = text.substring(start, at);
    return switch (word) {
      case "null" -> null;
      case "true" -> true;
      case "false" -> false;
      default -> literal(word);
    };
  }

  private boolean skip(char wanted) {
    boolean found = peek() == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private char peek() {
    while (" \t\r\n".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    return text.charAt(at);
  }

  private static void require(boolean condition) {
    if (!condition) {
      throw new IllegalArgumentException("not strict JSON");
    }
  }
}
