package io.antigen

import io.antigen.client.Daemon
import io.antigen.client.projectSettings
import io.antigen.protocol.GenerateRequest
import java.io.File
import java.nio.file.Path
import java.util.function.Consumer

/** Generation from a JVM program. [progress] gets each line that the command line would show. */
class Orchestrator
    @JvmOverloads
    constructor(
        private val config: AntigenConfig,
        private val progress: Consumer<String> = Consumer { },
    ) {
        /** Runs the loop on a Gradle or Maven project. A relative [spec] is taken from [projectDir]. */
        fun generate(
            spec: Path,
            projectDir: Path,
            requirements: List<String>,
        ): GenerationResult {
            val gradleHome = System.getenv("GRADLE_USER_HOME")?.let(::File) ?: File(System.getProperty("user.home"), ".gradle")
            val settings = config.json("spec" to spec.toString(), "requirements" to requirements.ifEmpty { null })
            val request = GenerateRequest.newBuilder().setProject(projectSettings(projectDir.toFile(), "AntigenConfig" to settings))
            val finished =
                Daemon.start(gradleHome, progress::accept).use { daemon ->
                    daemon.generate(request.build()) { progress.accept(it.text) }
                }
            return GenerationResult(finished.exitCode == 0, finished.message, finished.generatedFilesList.map { Path.of(it) })
        }
    }

class GenerationResult internal constructor(
    val isSuccess: Boolean,
    val message: String,
    val generatedFiles: List<Path>,
)
