package io.antigen.client

import io.antigen.AntigenException
import io.antigen.protocol.BuildGrpc
import io.antigen.protocol.Channels
import io.antigen.protocol.Finished
import io.antigen.protocol.GenerateRequest
import io.antigen.protocol.Line
import io.antigen.protocol.SimulateStart
import io.grpc.ManagedChannel
import java.io.File
import java.io.IOException
import java.util.concurrent.TimeUnit

/** A running Python daemon. It exits by itself when our end of its stdin closes, however we end. */
internal class Daemon private constructor(
    private val process: Process,
    private val channel: ManagedChannel,
    private val log: File,
) : AutoCloseable {
    fun simulate(
        start: SimulateStart,
        show: (Line) -> Unit,
    ) = SimulationCall(BuildGrpc.newStub(channel), start, Events(show) { lastWords(log) })

    fun generate(
        request: GenerateRequest,
        show: (Line) -> Unit,
    ): Finished {
        val events = Events(show) { lastWords(log) }
        BuildGrpc.newStub(channel).generate(request, events)
        return events.nextAnswer().finished
    }

    override fun close() {
        channel.shutdownNow()
        process.outputStream.close()
        // A cancelled build still waits, so that nothing outlives it.
        val interrupted = Thread.interrupted()
        if (!process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS)) process.destroyForcibly()
        log.delete()
        if (interrupted) Thread.currentThread().interrupt()
    }

    companion object {
        private const val EXIT_SECONDS = 4L

        // A launcher or a site's customisation of Python may print lines of its own.
        private val greeting = Regex("""antigen-daemon (\d+) (\S+)$""")

        fun start(
            gradleUserHome: File,
            announce: (String) -> Unit,
        ): Daemon {
            val installation = Installation(gradleUserHome, announce)
            return try {
                launch(installation)
            } catch (failure: AntigenException) {
                if (installation.discardBrokenPython()) launch(installation) else throw failure
            }
        }

        private fun launch(installation: Installation): Daemon {
            val python = installation.python()
            val log = File.createTempFile("antigen-daemon", ".log")
            try {
                val process =
                    processBuilder(python, "-E", "-X", "utf8", "-m", "antigen_daemon.serve")
                        .directory(installation.sources)
                        .redirectError(log)
                        .start()
                val match = process.inputReader().lineSequence().firstNotNullOfOrNull(greeting::find)
                val (port, token) = match?.destructured ?: throw IOException(lastWords(log))
                return Daemon(process, Channels.open(port.toInt(), token, ""), log)
            } catch (error: IOException) {
                log.delete()
                throw AntigenException(
                    "Cannot start Antigen's daemon. $python must be Python 3.11 or later, " +
                        "with the packages of ${installation.requirements}.\n${error.message}",
                )
            }
        }

        private fun lastWords(log: File) = log.readLines().lastOrNull { it.isNotBlank() }.orEmpty()
    }
}
