package io.antigen.gradle

import org.gradle.api.DefaultTask
import org.gradle.api.Project
import org.gradle.api.file.DirectoryProperty
import org.gradle.api.provider.Property
import org.gradle.api.provider.Provider
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.UntrackedTask

@UntrackedTask(because = "The API under test may have changed")
abstract class DaemonTask : DefaultTask() {
    @get:Internal abstract val daemon: Property<DaemonService>

    @get:Internal abstract val projectDir: DirectoryProperty

    /** The `antigen {}` block, as JSON. */
    @get:Internal abstract val settings: Property<String>
}

internal fun <T : DaemonTask> Project.registerDaemonTask(
    name: String,
    type: Class<T>,
    settings: Provider<String>,
    daemon: Provider<DaemonService>,
    configure: (T) -> Unit = {},
) = tasks.register(name, type) {
    it.usesService(daemon)
    it.daemon.set(daemon)
    it.projectDir.set(layout.projectDirectory)
    it.settings.set(settings)
    configure(it)
}
