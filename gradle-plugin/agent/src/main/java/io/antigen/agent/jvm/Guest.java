package io.antigen.agent.jvm;

import java.util.HashMap;
import java.util.Map;

/**
 * One instance of an agent class for each class loader that holds the library it is written for.
 */
public final class Guest<T> extends ClassValue<T> {
  private final Class<T> type;
  private final String name;
  private final Map<ClassLoader, T> instances = new HashMap<>();

  /**
   * @param name a public class with a public constructor, which a {@link GuestLoader} will load
   */
  public Guest(Class<T> type, String name) {
    this.type = type;
    this.name = name;
  }

  @Override
  protected synchronized T computeValue(Class<?> library) {
    return instances.computeIfAbsent(library.getClassLoader(), this::create);
  }

  private T create(ClassLoader library) {
    ClassLoader loader = new GuestLoader(library, name.substring(0, name.lastIndexOf('.')));
    try {
      return type.cast(loader.loadClass(name).getConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
