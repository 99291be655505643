package io.antigen.agent.isolation.files;

import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.record.Step;
import io.antigen.agent.weave.MethodHooks;
import io.antigen.protocol.FileState;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;

/** What the rest of the agent uses of this package. A JVM has one file system, so it is static. */
public final class FileIsolation {
  private static volatile FileRouter router;

  private FileIsolation() {}

  /**
   * @param privateDirectory the daemon removes it when the simulation ends
   */
  public static void install(MethodHooks hooks, Path privateDirectory, Path cacheDirectory) {
    router = new FileRouter(privateDirectory, cacheDirectory);
    CallInterceptor interceptor = new CallInterceptor(router, hooks);
    IoHooks.install(hooks, interceptor);
    new NioHooks(router, interceptor).install(hooks);
    TemporaryFiles.install(hooks, router);
    ProcessArguments.install(hooks, router);
    OpenFiles openFiles = new OpenFiles(router);
    new StreamHooks(openFiles, hooks).install();
    new ChannelHooks(openFiles).install(hooks);
    refuseUnroutedCalls(hooks);
  }

  /** Starts an empty overlay over the files as they were when `step` started in the real run. */
  public static void resetOverlay(Step step) {
    router.runLocked(() -> router.overlay.reset(step.sequenceNumber));
  }

  /** Starts an empty overlay over the files as they are. */
  public static void resetOverlay() {
    router.runLocked(() -> router.overlay.reset(Integer.MAX_VALUE));
  }

  /** Keeps what a second set-up has created under new names, such as one with a port number. */
  public static void retainNewFiles() {
    router.runLocked(router.overlay::retainNewFiles);
  }

  /** What has changed since the last reset. */
  public static FileChanges collectChanges() {
    return router.callLocked(() -> new FileChanges(router.overlay, router.dependencies));
  }

  /** What the real run's tests have read without having written it first. */
  public static List<FileState> listRealReads() {
    return router.dependencies.listRealReads();
  }

  /** The system calls of Windows and macOS that change a file and that no hook routes. */
  private static void refuseUnroutedCalls(MethodHooks hooks) {
    BiConsumer<Object, Object[]> refuse =
        (none, arguments) -> {
          if (Guard.applies()
              && !router.isBypassed()
              && !router.isAgentFile(String.valueOf(arguments[0]))) {
            Guard.forbid("change the file " + arguments[0]);
          }
        };
    hooks.before("sun/nio/fs/BsdNativeDispatcher", refuse, "clonefile(", "setattrlist(");
    hooks.before(
        "sun/nio/fs/WindowsNativeDispatcher",
        refuse,
        "DeleteFile(",
        "CreateDirectory(",
        "RemoveDirectory(",
        "CopyFileEx(",
        "MoveFileEx(",
        "SetFileAttributes(",
        "CreateSymbolicLink(",
        "CreateHardLink(");
    hooks.before(
        "sun/nio/fs/WindowsChannelFactory",
        (none, arguments) -> {
          Object flags = arguments[arguments.length - 2];
          if (Members.<Boolean>get(flags, "write")
              || Members.<Boolean>get(flags, "deleteOnClose")) {
            refuse.accept(none, arguments);
          }
        },
        "open(");
  }
}
