package io.antigen.gradle

import io.antigen.wiring.TestSetup
import org.gradle.api.Project
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.TaskAction
import org.gradle.api.tasks.UntrackedTask
import org.gradle.api.tasks.testing.Test
import java.util.concurrent.Callable

internal fun registerGeneration(
    project: Project,
    settings: Provider<String>,
    daemon: Provider<DaemonService>,
) {
    val start = project.registerDaemonTask("antigenDaemon", StartDaemonTask::class.java, settings, daemon)
    for (name in listOf("generateAITests", "generateTests")) {
        project.registerDaemonTask(name, GenerateTask::class.java, settings, daemon) {
            val test = project.tasks.named("test", Test::class.java).get()
            it.group = "verification"
            it.description = "Writes API tests from the OpenAPI spec, and keeps them if they catch enough faults."
            it.dependsOn(start, Callable { test.taskDependencies.getDependencies(test) })
            it.spec.convention(project.providers.gradleProperty("spec"))
            it.testSetup.set(TestSetup(project, test))
        }
    }
}

@UntrackedTask(because = "It starts a process")
abstract class StartDaemonTask : DaemonTask() {
    @TaskAction
    fun start() {
        daemon.get().start()
    }
}
