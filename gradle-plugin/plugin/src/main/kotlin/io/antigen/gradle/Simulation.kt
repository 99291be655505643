package io.antigen.gradle

import io.antigen.client.projectSettings
import io.antigen.protocol.Extent
import io.antigen.protocol.SimulateStart
import io.antigen.wiring.TestTasks
import org.gradle.api.Action
import org.gradle.api.Project
import org.gradle.api.Task
import org.gradle.api.internal.tasks.testing.filter.DefaultTestFilter
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.TaskAction
import org.gradle.api.tasks.UntrackedTask
import org.gradle.api.tasks.testing.Test
import org.gradle.process.CommandLineArgumentProvider

/** All of a project's test tasks feed one simulation, which reports after the last of them. */
internal fun registerSimulation(
    project: Project,
    settings: Provider<String>,
    daemon: Provider<DaemonService>,
) {
    val tests = project.tasks.withType(Test::class.java)
    // Gradle runs dependencies in the order of their names, so this one comes before compilation.
    val start =
        project.registerDaemonTask("antigenStart", StartSimulationTask::class.java, settings, daemon) {
            it.shard.set(project.flag("antigen.shard").orElse(""))
            it.reportPath.set(project.flag("antigen.report.path").orElse(""))
        }
    val report = project.registerDaemonTask("antigenReport", ReportTask::class.java, settings, daemon) { it.mustRunAfter(tests) }
    val projectDir = project.layout.projectDirectory.asFile.absolutePath
    // After the build script, so that a filter of its own is not taken for an IDE's selection.
    project.afterEvaluate {
        tests.configureEach { test ->
            val agent = AttachAgent(daemon, projectDir, test.filter.includePatterns.toList())
            test.dependsOn(start)
            test.finalizedBy(report)
            test.usesService(daemon)
            test.doFirst(TestTasks.UNTIMED_ACTION_NAME, agent)
            test.jvmArgumentProviders.add(agent)
            TestTasks.prepare(test, project.flag("antigen.shard").isPresent)
        }
    }
}

@UntrackedTask(because = "It starts a process")
abstract class StartSimulationTask : DaemonTask() {
    @get:Internal abstract val shard: Property<String>

    @get:Internal abstract val reportPath: Property<String>

    @TaskAction
    fun start() =
        daemon.get().startSimulation(
            SimulateStart
                .newBuilder()
                .setProject(projectSettings(projectDir.get().asFile, AntigenExtension.SOURCE to settings.get()))
                .setShard(shard.get())
                .setReportPath(reportPath.get())
                .build(),
        )
}

@UntrackedTask(because = "It reports on this build's tests")
abstract class ReportTask : DaemonTask() {
    @TaskAction
    fun report() = daemon.get().finishSimulation(projectDir.get().asFile.absolutePath)
}

internal class AttachAgent(
    private val daemon: Provider<DaemonService>,
    private val projectDir: String,
    private val usualPatterns: List<String>,
) : Action<Task>,
    CommandLineArgumentProvider {
    override fun execute(task: Task) {
        // Gradle has no public view of what --tests selected.
        val filter = (task as Test).filter as DefaultTestFilter
        val selected = filter.commandLineIncludePatterns + (filter.includePatterns - usualPatterns.toSet())
        daemon.get().beforeTests(projectDir, if (selected.isEmpty()) Extent.EXTENT_WHOLE else Extent.EXTENT_NARROWED)
    }

    override fun asArguments() = daemon.get().jvmArgs(projectDir)
}
