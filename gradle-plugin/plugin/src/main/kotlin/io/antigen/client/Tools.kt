package io.antigen.client

import io.antigen.AntigenException
import java.io.File
import java.io.IOException

internal val isWindows = File.separatorChar == '\\'

internal class ToolResult(
    val succeeded: Boolean,
    private val output: String,
) {
    fun orFail(advice: String) {
        if (!succeeded) throw AntigenException("$advice\n${output.trim()}")
    }
}

/** A Gradle daemon outlives the shell that started it, and only `getenv` is sure to show this build's environment. */
internal fun processBuilder(vararg command: String): ProcessBuilder =
    ProcessBuilder(*command).apply {
        environment().clear()
        environment().putAll(System.getenv())
    }

/** Runs Python to its end, deaf to PYTHONPATH, whose packages pip would take as installed. Interrupting the thread kills it. */
internal fun runPython(
    python: String,
    vararg arguments: String,
): ToolResult {
    val log = File.createTempFile("antigen", ".log")
    var process: Process? = null
    try {
        process = processBuilder(python, "-I", *arguments).redirectErrorStream(true).redirectOutput(log).start()
        return ToolResult(process.waitFor() == 0, log.readText())
    } catch (error: IOException) {
        return ToolResult(false, error.message.orEmpty())
    } finally {
        process?.descendants()?.forEach { it.destroyForcibly() }
        process?.destroyForcibly()
        log.delete()
    }
}
