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

import io.antigen.agent.guard.Guard;
import io.antigen.agent.weave.MethodHooks;

/** Routes the calls of java.io that take a path. */
final class IoHooks {
  private static final String FILE = "java.io.File";
  // The private constant O_RDONLY of RandomAccessFile.
  private static final int READ_ONLY_MODE = 1;

  private IoHooks() {}

  static void install(MethodHooks hooks, CallInterceptor interceptor) {
    interceptor.intercept(
        FILE,
        call -> call.routeReceiver(PROBE, true),
        "exists",
        "isDirectory",
        "isFile",
        "canRead",
        "canWrite",
        "canExecute",
        "lastModified",
        "getTotalSpace",
        "getFreeSpace",
        "getUsableSpace");
    interceptor.intercept(FILE, call -> call.routeReceiver(SIZE, true), "length");
    interceptor.intercept(FILE, call -> call.routeReceiver(READ, true), "normalizedList");
    interceptor.intercept(
        FILE, call -> call.routeReceiver(CREATE, false), "mkdir", "createNewFile");
    interceptor.intercept(FILE, call -> call.routeReceiver(DELETE, false), "delete");
    interceptor.intercept(FILE, call -> call.routeRename(PathCall.RECEIVER, 0), "renameTo");
    interceptor.intercept(
        FILE,
        call -> call.routeReceiver(SET_ATTRIBUTE, true),
        "setLastModified",
        "setReadOnly",
        "setReadable",
        "setWritable",
        "setExecutable");
    interceptor.intercept(FILE, PathCall::canonicalizeReceiver, "getCanonicalPath");
    hooks.at("java/io/File", (file, none) -> Guard.applies() ? null : none, "deleteOnExit(");

    interceptor.intercept("java.io.FileInputStream", call -> call.route(0, READ, true), "open");
    interceptor.intercept(
        "java.io.FileOutputStream",
        call -> call.route(0, (boolean) call.arguments[1] ? APPEND : REPLACE, true),
        "open");
    interceptor.intercept(
        "java.io.RandomAccessFile",
        call ->
            call.route(0, ((int) call.arguments[1] & READ_ONLY_MODE) == 0 ? UPDATE : READ, true),
        "open");
  }
}
