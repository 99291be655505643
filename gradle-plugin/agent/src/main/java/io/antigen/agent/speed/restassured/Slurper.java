package io.antigen.agent.speed.restassured;

import io.antigen.agent.jvm.Throwables;
import io.antigen.agent.speed.Recent;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;

/**
 * Stands in for RestAssured's JSON parser, which tries a regular expression at each character. The
 * original still decides what each version decides in its own way: the types of containers and the
 * values of numbers and escapes. It also gets all that is not strict JSON.
 */
final class Slurper {
  private static final ClassValue<Slurper> BY_ORIGINAL =
      new ClassValue<>() {
        @Override
        protected Slurper computeValue(Class<?> original) {
          return new Slurper();
        }
      };

  private static final int MAX_KEPT_LENGTH = 500;

  private record Literal(Object numberType, String text) {}

  private final Recent<Literal, Object> literals = new Recent<>(20_000);
  private Method parse;
  private Field numberType;
  private Constructor<?> map;
  private Constructor<?> list;

  static Object parseText(Object original, Object[] arguments) {
    if (!(arguments[0] instanceof String text)) {
      return arguments;
    }
    try {
      return BY_ORIGINAL.get(original.getClass()).parse(original, text);
    } catch (ReflectiveOperationException | RuntimeException notPlain) {
      return arguments;
    }
  }

  private Object parse(Object original, String text) throws ReflectiveOperationException {
    study(original);
    Object setting = numberType.get(original);
    Object numbers = setting instanceof ThreadLocal<?> local ? local.get() : setting;
    return new JsonReader(text) {
      @Override
      Object literal(String token) {
        if (token.length() > MAX_KEPT_LENGTH) {
          return ask(original, token);
        }
        return literals.get(new Literal(numbers, token), key -> ask(original, token));
      }

      @Override
      @SuppressWarnings("unchecked")
      Map<String, Object> newMap() throws ReflectiveOperationException {
        return (Map<String, Object>) map.newInstance();
      }

      @Override
      @SuppressWarnings("unchecked")
      List<Object> newList() throws ReflectiveOperationException {
        return (List<Object>) list.newInstance();
      }
    }.document();
  }

  private synchronized void study(Object original) throws ReflectiveOperationException {
    if (list == null) {
      parse = original.getClass().getMethod("parse", Reader.class);
      numberType = original.getClass().getDeclaredField("numberReturnType");
      numberType.setAccessible(true);
      map = constructor(ask(original, "{}"));
      list = constructor(ask(original, "[]"));
    }
  }

  private static Constructor<?> constructor(Object sample) throws NoSuchMethodException {
    Constructor<?> constructor = sample.getClass().getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor;
  }

  private Object ask(Object original, String value) {
    try {
      return ((List<?>) parse.invoke(original, new StringReader("[" + value + "]"))).get(0);
    } catch (ReflectiveOperationException e) {
      throw Throwables.unchecked(e);
    }
  }
}
