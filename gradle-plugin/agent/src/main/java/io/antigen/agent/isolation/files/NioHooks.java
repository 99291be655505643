package io.antigen.agent.isolation.files;

import static io.antigen.agent.isolation.files.FileAccess.APPEND;
import static io.antigen.agent.isolation.files.FileAccess.CREATE;
import static io.antigen.agent.isolation.files.FileAccess.DELETE;
import static io.antigen.agent.isolation.files.FileAccess.PROBE;
import static io.antigen.agent.isolation.files.FileAccess.READ;
import static io.antigen.agent.isolation.files.FileAccess.REPLACE;
import static io.antigen.agent.isolation.files.FileAccess.SET_ATTRIBUTE;
import static io.antigen.agent.isolation.files.FileAccess.SIZE;
import static io.antigen.agent.isolation.files.FileAccess.UPDATE;

import com.google.common.collect.MapMaker;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Internals;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.MethodHooks;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Routes the system calls of java.nio's Unix file system. Above them the JDK sees only the test's
 * own paths, so its results and exceptions are those of the real run.
 */
final class NioHooks {
  private static final String DISPATCHER = "sun.nio.fs.UnixNativeDispatcher";
  private static final String SECURE_STREAM = "sun/nio/fs/UnixSecureDirectoryStream";

  /** Their values depend on the operating system. */
  private static final class OpenFlags {
    static final int WRITE = read("O_WRONLY") | read("O_RDWR");
    static final int CREATE = read("O_CREAT");
    static final int EXCLUSIVE = read("O_EXCL");
    static final int TRUNCATE = read("O_TRUNC");
    static final int APPEND = read("O_APPEND");
    static final int NO_FOLLOW = read("O_NOFOLLOW");

    private static int read(String name) {
      try {
        Class<?> constants = Class.forName("sun.nio.fs.UnixConstants");
        return Internals.open(constants.getDeclaredField(name)).getInt(null);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private final FileRouter router;
  private final CallInterceptor interceptor;
  private final Map<Integer, Path> directoriesByDescriptor = new ConcurrentHashMap<>();
  private final Map<Object, Runnable> sizeReads = new MapMaker().weakKeys().makeMap();

  NioHooks(FileRouter router, CallInterceptor interceptor) {
    this.router = router;
    this.interceptor = interceptor;
  }

  void install(MethodHooks hooks) {
    interceptPath(PROBE, true, "access", "exists", "statvfs");
    interceptPath(READ, true, "opendir");
    interceptPath(READ, false, "readlink");
    interceptPath(CREATE, false, "mkdir", "mknod");
    interceptPath(DELETE, false, "unlink", "rmdir");
    interceptPath(SET_ATTRIBUTE, true, "chown", "chmod", "utimes");
    interceptPath(SET_ATTRIBUTE, false, "lchown", "lutimes");
    interceptor.intercept(DISPATCHER, call -> routeOpen(call, 0), "open");
    interceptor.intercept(DISPATCHER, call -> routeStat(call, 0, true), "stat", "stat2");
    interceptor.intercept(DISPATCHER, call -> routeStat(call, 0, false), "lstat");
    interceptor.intercept(DISPATCHER, call -> call.routeRename(0, 1), "rename");
    interceptor.intercept(DISPATCHER, call -> call.route(1, CREATE, false), "symlink");
    interceptor.intercept(DISPATCHER, NioHooks::routeHardLink, "link");
    interceptor.intercept(DISPATCHER, this::routeRealPath, "realpath");
    interceptor.intercept(
        DISPATCHER,
        call -> call.route(1, SET_ATTRIBUTE, hasNoFlags(call)),
        "fchmodat",
        "utimensat");
    // It opens the file for reading, and the caller then changes attributes by descriptor.
    interceptor.intercept(
        "sun.nio.fs.UnixPath",
        call -> call.routeReceiver(SET_ATTRIBUTE, (boolean) call.arguments[0]),
        "openForAttributeAccess");
    hooks.before(
        "sun/nio/fs/UnixFileAttributes", (attributes, none) -> recordSizeRead(attributes), "size(");
    installSecureDirectoryStream(hooks);
  }

  private void installSecureDirectoryStream(MethodHooks hooks) {
    hooks.after(
        SECURE_STREAM,
        (stream, arguments) -> directoriesByDescriptor.put((int) arguments[2], (Path) arguments[0]),
        "<init>(");
    interceptor.intercept(DISPATCHER, call -> routeOpen(resolveName(call, 1), 1), "openat");
    interceptor.intercept(
        DISPATCHER, call -> routeStat(resolveName(call, 1), 1, hasNoFlags(call)), "fstatat");
    interceptor.intercept(
        DISPATCHER, call -> resolveName(call, 1).route(1, DELETE, false), "unlinkat");
    interceptor.intercept(
        DISPATCHER, call -> resolveName(resolveName(call, 1), 3).routeRename(1, 3), "renameat");
    for (String view : new String[] {"$Basic", "$Posix"}) {
      hooks.before(
          SECURE_STREAM + view + "FileAttributeViewImpl",
          (self, arguments) -> {
            if (Guard.applies()) {
              Guard.forbid("change a file's attributes through a SecureDirectoryStream");
            }
          },
          "set");
    }
  }

  private void interceptPath(FileAccess access, boolean followsLink, String... methodNames) {
    interceptor.intercept(DISPATCHER, call -> call.route(0, access, followsLink), methodNames);
  }

  private void routeOpen(PathCall call, int index) {
    int flags = (int) call.arguments[index + 1];
    boolean followsLink = (flags & (OpenFlags.NO_FOLLOW | OpenFlags.EXCLUSIVE)) == 0;
    FileAccess access = getOpenAccess(flags);
    if (access.isWrite() && (flags & OpenFlags.CREATE) == 0) {
      router.route(call.getPath(index), PROBE, followsLink);
    }
    call.route(index, access, followsLink);
  }

  private static FileAccess getOpenAccess(int flags) {
    if ((flags & OpenFlags.EXCLUSIVE) != 0) {
      return CREATE;
    }
    if ((flags & OpenFlags.TRUNCATE) != 0) {
      return REPLACE;
    }
    if ((flags & OpenFlags.APPEND) != 0) {
      return APPEND;
    }
    return (flags & (OpenFlags.WRITE | OpenFlags.CREATE)) == 0 ? READ : UPDATE;
  }

  /** The step depends on the content only if it goes on to ask the attributes for the size. */
  private void routeStat(PathCall call, int index, boolean followsLink) {
    Path path = call.getPath(index);
    if (call.arguments.length > 1) {
      sizeReads.put(
          call.arguments[index == 0 ? 1 : 3], () -> router.route(path, SIZE, followsLink));
    }
    call.route(index, PROBE, followsLink);
  }

  private void recordSizeRead(Object attributes) {
    Runnable sizeRead = router.isBypassed() ? null : sizeReads.remove(attributes);
    if (sizeRead != null) {
      sizeRead.run();
    }
  }

  private static void routeHardLink(PathCall call) {
    call.route(0, UPDATE, false);
    call.route(1, CREATE, false);
  }

  private void routeRealPath(PathCall call) {
    call.route(0, PROBE, true);
    call.mapResult(
        bytes -> {
          Path path = PathCall.decodePath((byte[]) bytes);
          return Members.call(
              router.callLocked(() -> router.overlay.toLogicalPath(path)), "asByteArray");
        });
  }

  /**
   * For a name that follows a directory's descriptor. An absolute path overrides the descriptor.
   */
  private PathCall resolveName(PathCall call, int index) {
    Path directory = directoriesByDescriptor.get((int) call.arguments[index - 1]);
    if (directory == null && Guard.applies()) {
      Guard.forbid("use a SecureDirectoryStream that was opened before the tests");
    }
    call.setBaseDirectory(index, directory);
    return call;
  }

  /** Whether the flags of an `at` call lack AT_SYMLINK_NOFOLLOW. */
  private static boolean hasNoFlags(PathCall call) {
    int index = call.arguments.length - 1;
    return (int) call.arguments[call.arguments[index] instanceof Integer ? index : index - 1] == 0;
  }
}
