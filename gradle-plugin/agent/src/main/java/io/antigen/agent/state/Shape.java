package io.antigen.agent.state;

import com.google.common.collect.ObjectArrays;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.state.LibraryObjects.Policy;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;

/**
 * Which objects are copied as state, and how: the project's own objects, well-known containers,
 * mocks, and what {@link LibraryObjects} allows. To restore a running server would break it.
 */
final class Shape {
  private static final int MAX_ARRAY = 250_000;
  private static final Names NUMBERS = new Names("java.lang.", "java.math.");

  /** The elements of a primitive array as one value, which is far smaller than boxing each. */
  private record ArrayValue(Object elements) implements StateValue {
    @Override
    public boolean equals(Object other) {
      return other instanceof ArrayValue value && Objects.deepEquals(elements, value.elements);
    }

    @Override
    public int hashCode() {
      return Arrays.deepHashCode(new Object[] {elements});
    }
  }

  private Shape() {}

  /** Immutable, and the same as any that equals it. */
  static boolean isValue(Object object) {
    return object == null
        || object instanceof String
        || object instanceof Boolean
        || object instanceof Character
        || object instanceof UUID
        || object instanceof Temporal
        || object instanceof StateValue
        || object instanceof Number && NUMBERS.has(object.getClass());
  }

  static boolean isCopied(Object object) {
    if (isValue(object) || UncopiedState.isExcluded(object)) {
      return false;
    }
    Class<?> type = object.getClass();
    return type.isArray()
        ? Array.getLength(object) <= MAX_ARRAY
        : object instanceof ThreadLocal || getFields(object).length > 0 || Mocks.isMock(object);
  }

  /** Whether the object may hold test data, though it cannot be restored. */
  static boolean isUncopiedState(Object object) {
    if (isValue(object)) {
      return false;
    }
    return object.getClass().isArray()
        ? Array.getLength(object) > MAX_ARRAY
        : UncopiedState.isExcluded(object)
            || hasPolicy(object, StateFields.of(object.getClass()), Policy.MONITOR);
  }

  static boolean isState(Object object) {
    return isCopied(object) || isUncopiedState(object);
  }

  static boolean isPrimitiveArray(Object object) {
    return object.getClass().isArray() && !(object instanceof Object[]);
  }

  /** The elements of an array of objects, or the value of each field that may hold test data. */
  static Object[] readReferences(Object object) {
    return object instanceof Object[] elements
        ? elements
        : readFields(object, StateFields.of(object.getClass()).dataAndLibrary());
  }

  /** The present content of an object for which {@link #isCopied} holds. */
  static Object[] content(Object object) {
    if (object instanceof ThreadLocal<?> local) {
      // Asking for the value would create one.
      Object values = Members.call(local, "getMap", Thread.currentThread());
      boolean present = values != null && Members.call(values, "getEntry", local) != null;
      return new Object[] {present, present ? local.get() : null};
    }
    if (object.getClass().isArray()) {
      return readElements(object);
    }
    if (Synchronizers.isSynchronizer(object)) {
      Synchronizers.recordCopy(object);
    }
    Object[] content = readFields(object, getFields(object));
    return Mocks.isMock(object) ? ObjectArrays.concat(content, Mocks.getHandler(object)) : content;
  }

  /** The content of any object. Good for comparing, not for putting back. */
  static Object[] wholeContent(Object object) {
    return object instanceof ThreadLocal || object.getClass().isArray()
        ? content(object)
        : readFields(object, StateFields.listAll(object.getClass()));
  }

  @SuppressWarnings("unchecked")
  static void put(Object object, int slot, Object[] content) {
    if (object instanceof ThreadLocal<?> local) {
      if ((boolean) content[0]) {
        ((ThreadLocal<Object>) local).set(content[1]);
      } else {
        local.remove();
      }
    } else if (content[slot] instanceof ArrayValue value) {
      System.arraycopy(value.elements, 0, object, 0, Array.getLength(object));
    } else if (object instanceof Object[] elements) {
      elements[slot] = content[slot];
    } else if (field(object, slot) == null) {
      Mocks.setHandler(object, content[slot]);
    } else if (!isFinal(object, slot)) {
      force(field(object, slot), object, content[slot]);
    }
  }

  /** Whether the slot is never restored. */
  static boolean isFinal(Object object, int slot) {
    Field field = field(object, slot);
    return field != null && Modifier.isFinal(field.getModifiers())
        || Synchronizers.isSynchronizer(object) && !Synchronizers.isChangedByTest(object);
  }

  /** Null for an array, a thread local, or a mock's handler. */
  static Field field(Object object, int slot) {
    boolean plain = !object.getClass().isArray() && !(object instanceof ThreadLocal);
    return plain && slot < getFields(object).length ? getFields(object)[slot] : null;
  }

  static boolean isChangeable(Object object) {
    if (object.getClass().isArray()) {
      return Array.getLength(object) > 0;
    }
    return object instanceof ThreadLocal
        || Mocks.isMock(object)
        || Arrays.stream(getFields(object))
            .anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
  }

  static boolean same(Object one, Object other) {
    return one == other || one != null && isValue(one) && one.equals(other);
  }

  static Object read(Field field, Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  static void write(Field field, Object object, Object value) {
    if (!Modifier.isFinal(field.getModifiers())) {
      force(field, object, value);
    }
  }

  /** Also writes a final field, unless it is static or a record's. */
  static void force(Field field, Object object, Object value) {
    try {
      field.set(object, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Field[] getFields(Object object) {
    StateFields fields = StateFields.of(object.getClass());
    return hasPolicy(object, fields, Policy.RESTORE) ? fields.dataAndLibrary() : fields.data();
  }

  private static boolean hasPolicy(Object object, StateFields fields, Policy policy) {
    return fields.hasLibraryFields()
        && !Mocks.isMock(object)
        && LibraryObjects.getPolicy(object) == policy;
  }

  private static Object[] readElements(Object array) {
    if (array instanceof Object[] elements) {
      return Arrays.copyOf(elements, elements.length, Object[].class);
    }
    int length = Array.getLength(array);
    Object copy = Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return new Object[] {new ArrayValue(copy)};
  }

  private static Object[] readFields(Object object, Field[] fields) {
    Object[] content = new Object[fields.length];
    for (int i = 0; i < content.length; i++) {
      content[i] = read(fields[i], object);
    }
    return content;
  }
}
