package io.antigen.agent.state;

import io.antigen.agent.jvm.Internals;
import io.antigen.agent.tape.Counters;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A static field as a root. */
public final class StaticField extends Root {
  private static final Map<Field, StaticField> ALL = new ConcurrentHashMap<>();

  final Field field;

  private StaticField(Field field) {
    this.field = Internals.open(field);
  }

  /** The static fields of a class and its superclasses, as far as they have been initialized. */
  public static List<Root> allOf(Class<?> type) {
    List<Root> roots = new ArrayList<>();
    for (Class<?> owner = type;
        owner != null && owner != Object.class;
        owner = owner.getSuperclass()) {
      for (Field field :
          Internals.isInitialized(owner) ? StateFields.declaredFields(owner) : new Field[0]) {
        Root root = Modifier.isStatic(field.getModifiers()) ? of(field) : null;
        if (root != null) {
          roots.add(root);
        }
      }
    }
    return roots;
  }

  /** The field that the JVM would find by that name, or null if it can never change. */
  static Root find(Class<?> type, String name) {
    for (Field field : StateFields.declaredFields(type)) {
      if (field.getName().equals(name)) {
        return of(field);
      }
    }
    for (Class<?> face : type.getInterfaces()) {
      Root root = find(face, name);
      if (root != null) {
        return root;
      }
    }
    return type.getSuperclass() == null ? null : find(type.getSuperclass(), name);
  }

  /** Compilers and other agents keep their own tables in such fields. */
  static boolean isGenerated(String name) {
    return name.startsWith("$") || name.startsWith("ajc$") || name.startsWith("__$");
  }

  private static Root of(Field field) {
    if (isGenerated(field.getName())) {
      return null;
    }
    StaticField root = ALL.computeIfAbsent(field, StaticField::new);
    if (!Internals.isInitialized(field.getDeclaringClass())) {
      return root;
    }
    Object value = root.get();
    if (value instanceof Number && !Shape.isValue(value)) {
      Counters.share(value);
    }
    return Modifier.isFinal(field.getModifiers()) && !Shape.isState(value) ? null : root;
  }

  @Override
  public String describe() {
    return field.getDeclaringClass().getName() + "." + field.getName();
  }

  @Override
  public Object get() {
    return Shape.read(field, null);
  }

  @Override
  public void set(Object value) {
    Shape.write(field, null, value);
  }
}
