package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import java.io.File;
import java.nio.file.Path;
import java.util.List;

/** A replay's temporary files get the real run's names, so that later steps find them. */
final class TemporaryFiles {
  // What createTempFile is to return in place of the path in the overlay's mirror.
  private static final ThreadLocal<File> GENERATED_FILE = new ThreadLocal<>();

  private TemporaryFiles() {}

  static void install(MethodHooks hooks, FileRouter router) {
    hooks.atExit(
        "java/nio/file/TempFileHelper",
        (none, arguments, result) -> {
          Path path = (Path) result;
          return router.isBypassed()
              ? path
              : path.resolveSibling(replayName(path.getFileName().toString(), arguments));
        },
        "generatePath(");
    // createTempFile goes on to native methods, which cannot be hooked.
    hooks.atExit(
        "java/io/File$TempDirectory",
        (none, arguments, result) -> {
          if (router.isBypassed()) {
            return result;
          }
          File file =
              new File((File) arguments[2], replayName(((File) result).getName(), arguments));
          PathCall call = new PathCall(router, file, new Object[0]);
          call.routeReceiver(FileAccess.CREATE, false);
          GENERATED_FILE.set(file);
          return call.getRoutedValue(PathCall.RECEIVER);
        },
        "generateFile(");
    hooks.atExit(
        "java/io/File",
        (none, arguments, file) ->
            router.isBypassed() || !Guard.applies() ? file : GENERATED_FILE.get(),
        "createTempFile(Ljava/lang/String;Ljava/lang/String;L");
  }

  /**
   * @param name a prefix, a random unsigned number and a suffix, unless the JDK had to shorten it
   * @param arguments the prefix and the suffix first
   */
  private static String replayName(String name, Object[] arguments) {
    String prefix = (String) arguments[0];
    String suffix = (String) arguments[1];
    Scope scope = Scopes.likely();
    int end = name.length() - suffix.length();
    if (scope == null
        || !name.startsWith(prefix)
        || !name.endsWith(suffix)
        || end <= prefix.length()) {
      return name;
    }
    try {
      long number = Long.parseUnsignedLong(name.substring(prefix.length(), end));
      return prefix
          + Long.toUnsignedString(scope.tape().value(List.of(prefix, suffix), number))
          + suffix;
    } catch (NumberFormatException shortened) {
      return name;
    }
  }
}
