package io.antigen.gradle

import io.antigen.AntigenException
import io.antigen.client.Daemon
import io.antigen.client.SimulationCall
import io.antigen.protocol.Extent
import io.antigen.protocol.Finished
import io.antigen.protocol.GenerateRequest
import io.antigen.protocol.Line
import io.antigen.protocol.SimulateStart
import org.gradle.api.Project
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.logging.Logging
import org.gradle.api.provider.Provider
import org.gradle.api.services.BuildService
import org.gradle.api.services.BuildServiceParameters
import java.util.concurrent.Callable
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.ExecutionException
import java.util.concurrent.Executors
import java.util.concurrent.Future
import java.util.concurrent.TimeUnit

/** Owns the build's one daemon, and a simulation for each project. */
abstract class DaemonService :
    BuildService<DaemonService.Parameters>,
    AutoCloseable {
    interface Parameters : BuildServiceParameters {
        val gradleUserHome: DirectoryProperty
    }

    private class Simulation(
        val call: Future<SimulationCall>,
    ) {
        @Volatile var jvmArgs = emptyList<String>()

        @Volatile var extent = Extent.EXTENT_NOTHING
    }

    // Starting in the background hides the daemon's start behind compilation.
    private val background = Executors.newSingleThreadExecutor()
    private val simulations = ConcurrentHashMap<String, Simulation>()

    // Done once the daemon has removed the old reports, or once it is clear that it will not do so soon.
    private val mayStop = CompletableFuture<Unit>()
    private val daemon =
        lazy {
            Daemon.start(parameters.gradleUserHome.get().asFile) { provisioning ->
                logger.lifecycle(provisioning)
                mayStop.complete(Unit)
            }
        }

    internal fun start() = background.submit(Callable { daemon.value })

    internal fun startSimulation(start: SimulateStart) {
        simulations[start.project.projectDir] = Simulation(background.submit(Callable { daemon.value.simulate(start, ::show) }))
    }

    internal fun beforeTests(
        projectDir: String,
        extent: Extent,
    ) {
        val simulation = simulations[projectDir] ?: throw AntigenException("With runWithAntigen, antigenStart cannot be skipped.")
        synchronized(simulation) {
            if (simulation.extent != Extent.EXTENT_NARROWED) simulation.extent = extent
        }
        simulation.jvmArgs = simulation.call.await().awaitJvmArgs()
    }

    /** Empty until [beforeTests], so that merely asking a task for its arguments starts nothing. */
    internal fun jvmArgs(projectDir: String) = simulations[projectDir]?.jvmArgs.orEmpty()

    internal fun finishSimulation(projectDir: String) {
        val simulation = simulations[projectDir] ?: return
        // A test task that asked for its arguments in vain has already said why.
        if (simulation.extent != Extent.EXTENT_NOTHING && simulation.jvmArgs.isEmpty()) return
        conclude(simulation.call.await().finish(simulation.extent))
    }

    internal fun generate(request: GenerateRequest) = conclude(start().await().generate(request, ::show))

    override fun close() {
        // A build can fail, as on a compile error, before the daemon is up.
        background.execute {
            simulations.values.forEach { runCatching { it.call.get().awaitJvmArgs() } }
            mayStop.complete(Unit)
        }
        mayStop.completeOnTimeout(Unit, STOP_SECONDS, TimeUnit.SECONDS).join()
        background.shutdownNow()
        background.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)
        if (daemon.isInitialized()) daemon.value.close()
    }

    private fun conclude(finished: Finished) {
        if (finished.exitCode != 0) throw AntigenException(finished.message)
        if (finished.message.isNotEmpty()) logger.lifecycle(finished.message)
    }

    private fun show(line: Line) = if (line.warning) logger.warn(line.text) else logger.lifecycle(line.text)

    private fun <T> Future<T>.await(): T =
        try {
            get()
        } catch (failure: ExecutionException) {
            throw failure.cause ?: failure
        }

    internal companion object {
        private const val STOP_SECONDS = 30L
        private val logger = Logging.getLogger(DaemonService::class.java)

        fun register(project: Project): Provider<DaemonService> {
            // Sibling projects may load the plugin twice, and a service fits only its own loader's tasks.
            val name = "antigen-${DaemonService::class.java.classLoader.hashCode()}"
            return project.gradle.sharedServices.registerIfAbsent(name, DaemonService::class.java) {
                it.parameters.gradleUserHome.set(project.gradle.gradleUserHomeDir)
            }
        }
    }
}
