package io.antigen

import io.antigen.client.settingsJson
import java.nio.file.Path
import java.time.Duration

/** Settings for an [Orchestrator]. They override the project's antigen.yml, whose keys they are named after. */
class AntigenConfig private constructor(
    private val values: Map<String, Any>,
) {
    internal fun json(vararg more: Pair<String, Any?>) = settingsJson(*values.toList().toTypedArray(), *more)

    class Builder internal constructor() {
        private val values = mutableMapOf<String, Any>()

        fun maxRetries(attempts: Int) = set("maxRetries", attempts)

        fun faultDetectionThreshold(rate: Double) = set("validation.faultDetectionThreshold", rate)

        fun validation(enabled: Boolean) = set("validation.enabled", enabled)

        fun generator(name: String) = set("generator", name)

        fun model(name: String) = set("model", name)

        fun budgetUsd(dollars: Double) = set("budgetUsd", dollars)

        fun baseUrl(url: String) = set("baseUrl", url)

        fun outputDir(name: String) = set("outputDir", name)

        fun operations(globs: List<String>) = set("operations", globs.toList())

        fun excludeOperations(globs: List<String>) = set("excludeOperations", globs.toList())

        fun promptTemplate(file: Path) = set("promptTemplate", file.toAbsolutePath().toString())

        fun llmTimeout(limit: Duration) = timeout("llm", limit)

        fun buildTimeout(limit: Duration) = timeout("build", limit)

        fun testTimeout(limit: Duration) = timeout("test", limit)

        fun metatestTimeout(limit: Duration) = timeout("metatest", limit)

        fun build() = AntigenConfig(values.toMap())

        private fun timeout(
            phase: String,
            limit: Duration,
        ) = set("timeouts.$phase", "${limit.seconds}s")

        private fun set(
            key: String,
            value: Any,
        ) = apply { values[key] = value }
    }

    companion object {
        @JvmStatic fun builder() = Builder()
    }
}
