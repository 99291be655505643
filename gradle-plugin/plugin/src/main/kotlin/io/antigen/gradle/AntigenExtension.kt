package io.antigen.gradle

import io.antigen.client.settingsJson

/**
 * The `antigen {}` block: each value overrides that key of antigen.yml.
 *
 * These are plain variables because before Gradle 8.2 a Kotlin script cannot assign to a `Property`.
 */
open class AntigenExtension {
    /** A path from the project folder, or a file. */
    var spec: Any? = null
    var promptTemplate: Any? = null
    var outputDir: String? = null
    var maxRetries: Int? = null
    var requirements: List<String>? = null
    var operations: List<String>? = null
    var excludeOperations: List<String>? = null
    var generator: String? = null
    var model: String? = null
    var budgetUsd: Number? = null
    var baseUrl: String? = null
    var faultDetectionThreshold: Number? = null
    var minDetectionRate: Number? = null

    internal fun json() =
        settingsJson(
            "spec" to spec?.toString(),
            "promptTemplate" to promptTemplate?.toString(),
            "outputDir" to outputDir,
            "maxRetries" to maxRetries,
            "requirements" to texts(requirements),
            "operations" to texts(operations),
            "excludeOperations" to texts(excludeOperations),
            "generator" to generator,
            "model" to model,
            "budgetUsd" to budgetUsd,
            "baseUrl" to baseUrl,
            "validation.faultDetectionThreshold" to faultDetectionThreshold,
            "simulation.minDetectionRate" to minDetectionRate,
        )

    // A Groovy script may put GStrings into a List<String>.
    private fun texts(values: List<*>?) = values?.map { it.toString() }

    internal companion object {
        const val SOURCE = "the antigen {} block"
    }
}
