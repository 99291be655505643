package io.antigen.gradle

import org.gradle.api.Plugin
import org.gradle.api.Project

class AntigenPlugin : Plugin<Project> {
    override fun apply(project: Project) {
        val extension = project.extensions.create("antigen", AntigenExtension::class.java)
        val settings = project.provider { extension.json() }
        val daemon = DaemonService.register(project)

        project.pluginManager.withPlugin("java") { registerGeneration(project, settings, daemon) }
        if (project.flag("runWithAntigen").orNull?.lowercase() in setOf("true", "")) {
            registerSimulation(project, settings, daemon)
        }
    }
}

/** A value given with -D or -P. */
internal fun Project.flag(name: String) = providers.systemProperty(name).orElse(providers.gradleProperty(name))
