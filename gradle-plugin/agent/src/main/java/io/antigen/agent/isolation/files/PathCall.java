package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Members;
import java.io.File;
import java.io.FileNotFoundException;
import java.lang.invoke.MethodHandle;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** One intercepted call, whose paths are File, Path, String or byte[] values. */
final class PathCall {
  /** The index that stands for the object on which the method is called. */
  static final int RECEIVER = -1;

  private static final Charset PATH_CHARSET =
      Charset.forName(System.getProperty("sun.jnu.encoding"));

  final Object[] arguments;

  private final FileRouter router;
  private final Object receiver;
  private final Map<Integer, Path> baseDirectories = new HashMap<>(2);
  private final Map<Integer, Path> routedPaths = new HashMap<>(4);
  private UnaryOperator<Object> resultMapper = UnaryOperator.identity();

  PathCall(FileRouter router, Object receiver, Object[] arguments) {
    this.router = router;
    this.receiver = receiver;
    this.arguments = arguments;
  }

  static Path decodePath(byte[] bytes) {
    return Path.of(new String(bytes, PATH_CHARSET));
  }

  Path getPath(int index) {
    Object value = getValue(index);
    if (value instanceof byte[] name) {
      Path directory = baseDirectories.get(index);
      return directory == null ? decodePath(name) : directory.resolve(decodePath(name));
    }
    if (value instanceof File file) {
      return Path.of(file.getPath());
    }
    return value instanceof String name ? Path.of(name) : (Path) value;
  }

  void setBaseDirectory(int index, Path directory) {
    baseDirectories.put(index, directory);
  }

  void routeReceiver(FileAccess access, boolean followsLink) {
    route(RECEIVER, access, followsLink);
  }

  void route(int index, FileAccess access, boolean followsLink) {
    if (isValid(index, access)) {
      Path path = getPath(index);
      setRoutedPath(index, path, router.route(path, access, followsLink));
    }
  }

  void routeRename(int sourceIndex, int targetIndex) {
    if (isValid(sourceIndex, FileAccess.UPDATE) && isValid(targetIndex, FileAccess.UPDATE)) {
      Path source = getPath(sourceIndex);
      Path target = getPath(targetIndex);
      List<Path> routed = router.routeRename(source, target);
      setRoutedPath(sourceIndex, source, routed.get(0));
      setRoutedPath(targetIndex, target, routed.get(1));
    }
  }

  void canonicalizeReceiver() {
    if (Guard.applies() && isValid(RECEIVER, FileAccess.PROBE)) {
      Path path = getPath(RECEIVER);
      Path canonical = router.canonicalize(path);
      setRoutedPath(RECEIVER, path, canonical);
      mapResult(realResult -> canonical.toString());
    }
  }

  /** Applies only if the call is redirected. */
  void mapResult(UnaryOperator<Object> mapper) {
    resultMapper = mapper;
  }

  boolean isRedirected() {
    return !routedPaths.isEmpty();
  }

  Object getRoutedValue(int index) {
    Path routed = routedPaths.get(index);
    return routed == null ? getValue(index) : convertLike(getValue(index), routed);
  }

  Object invokeRedirected(MethodHandle method) throws Throwable {
    List<Object> values = new ArrayList<>();
    for (int i = receiver == null ? 0 : RECEIVER; i < arguments.length; i++) {
      values.add(getRoutedValue(i));
    }
    try {
      return resultMapper.apply(method.invokeWithArguments(values));
    } catch (FileNotFoundException e) {
      String message = e.getMessage().replace(routedPaths.get(0).toString(), (String) arguments[0]);
      Members.set(e, "detailMessage", message);
      throw e;
    }
  }

  private Object getValue(int index) {
    return index == RECEIVER ? receiver : arguments[index];
  }

  private void setRoutedPath(int index, Path path, Path routed) {
    if (routed != path) {
      routedPaths.put(index, routed);
    }
  }

  /** java.io accepts names that are no Path. It rejects a null, empty or NUL-holding one itself. */
  private boolean isValid(int index, FileAccess access) {
    Object value = getValue(index);
    if (value instanceof Path || value instanceof byte[]) {
      return true;
    }
    String name = value instanceof File file ? file.getPath() : (String) value;
    if (name == null || name.isEmpty() || name.indexOf(0) >= 0) {
      return false;
    }
    try {
      Path.of(name);
      return true;
    } catch (InvalidPathException e) {
      if (access.isWrite() && Guard.applies()) {
        Guard.forbid("write the file " + name + ", whose name the JVM's locale cannot encode");
      }
      return false;
    }
  }

  private static Object convertLike(Object original, Path path) {
    if (original instanceof byte[]) {
      return Members.call(path, "asByteArray");
    }
    if (original instanceof File) {
      return path.toFile();
    }
    return original instanceof String ? path.toString() : path;
  }
}
