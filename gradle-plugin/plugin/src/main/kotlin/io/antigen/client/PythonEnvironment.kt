package io.antigen.client

import io.antigen.AntigenException
import java.io.File

internal const val READY_PYTHON = "ANTIGEN_PYTHON"

private const val OLDEST_MINOR = 11
private const val NEWEST_KNOWN_MINOR = 15

/** A virtual environment for the daemon. */
internal class PythonEnvironment(
    private val folder: File,
) {
    val interpreter: String = File(folder, if (isWindows) "Scripts/python.exe" else "bin/python").path

    /** Fails once the Python that it was made from is removed, or replaced by another version. */
    fun check() = runPython(interpreter, "-c", "import grpc")

    fun create(
        base: String,
        requirements: File,
    ) {
        // The last three undo pip settings that would put the packages elsewhere.
        val install =
            arrayOf("install", "--quiet", "--no-input", "--require-hashes", "-r", requirements.path) +
                arrayOf("--no-user", "--target=", "--prefix=$folder")
        val venv = runPython(base, "-m", "venv", folder.path)
        val installed =
            if (venv.succeeded) {
                runPython(interpreter, "-m", "pip", *install)
            } else {
                // Debian's Python may have a pip, but none to copy into an environment.
                val pip = arrayOf("-m", "pip", "--python", interpreter)
                if (!runPython(base, "-m", "venv", "--clear", "--without-pip", folder.path).succeeded ||
                    !runPython(base, *pip, "list").succeeded
                ) {
                    venv.orFail("Cannot create a Python environment. On Debian and Ubuntu, install the python3-venv package.")
                }
                runPython(base, *pip, *install)
            }
        val advice =
            "Cannot install the daemon's Python packages. Check pip's index settings, or install $requirements " +
                "into a Python yourself and set $READY_PYTHON to that interpreter."
        installed.orFail(advice)
        check().orFail(advice)
    }
}

/** The first Python on PATH that is new enough. */
internal fun findPython(): String {
    // The JVM would search the PATH that it started with, which in a Gradle daemon is an earlier shell's.
    val path = System.getenv("PATH").orEmpty().split(File.pathSeparator)
    val names = listOf("python3", "python", "py") + (NEWEST_KNOWN_MINOR downTo OLDEST_MINOR).map { "python3.$it" }
    return names
        .flatMap { name -> path.map { File(it, if (isWindows) "$name.exe" else name) } }
        .filter { it.isAbsolute && it.canExecute() }
        .map { it.path }
        .find { runPython(it, "-c", "import sys; sys.exit(sys.version_info < (3, $OLDEST_MINOR))").succeeded }
        ?: throw AntigenException(
            "Antigen needs Python 3.$OLDEST_MINOR or later, and found none on PATH. Install it from " +
                "https://www.python.org/downloads/ or with your package manager (on Debian and Ubuntu: python3 and python3-venv).",
        )
}
