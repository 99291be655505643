package io.antigen.gradle

import com.google.gson.Gson
import io.antigen.client.projectSettings
import io.antigen.client.settingsJson
import io.antigen.protocol.GenerateRequest
import io.antigen.wiring.TestSetup
import org.gradle.api.provider.ListProperty
import org.gradle.api.provider.Property
import org.gradle.api.tasks.Internal
import org.gradle.api.tasks.TaskAction
import org.gradle.api.tasks.UntrackedTask
import org.gradle.api.tasks.options.Option

/** Takes the options of `antigen generate`, and passes them on unread. */
@UntrackedTask(because = "The daemon knows which batches are up to date")
abstract class GenerateTask : DaemonTask() {
    @get:Internal abstract val testSetup: Property<TestSetup>

    @get:Internal
    @get:Option(option = "spec", description = "The OpenAPI document.")
    abstract val spec: Property<String>

    @get:Internal
    @get:Option(option = "requirements", description = "Something that the tests must cover. Repeatable.")
    abstract val requirements: ListProperty<String>

    @get:Internal
    @get:Option(option = "requirements-file", description = "A file with one requirement on each line.")
    abstract val requirementsFile: Property<String>

    @get:Internal
    @get:Option(option = "max-retries", description = "Attempts for each batch, the first included.")
    abstract val maxRetries: Property<String>

    @get:Internal
    @get:Option(option = "threshold", description = "The detection rate that a suite must reach, from 0 to 1.")
    abstract val threshold: Property<String>

    @get:Internal
    @get:Option(option = "no-validation", description = "Accept a suite that compiles and passes, without simulating faults.")
    abstract val noValidation: Property<Boolean>

    @get:Internal
    @get:Option(option = "generator", description = "claude or spec.")
    abstract val generator: Property<String>

    @get:Internal
    @get:Option(option = "model", description = "The model that writes the tests.")
    abstract val model: Property<String>

    @get:Internal
    @get:Option(option = "operation", description = "A glob of operations to cover, such as 'POST /orders*'. Repeatable.")
    abstract val operation: ListProperty<String>

    @get:Internal
    @get:Option(option = "exclude-operation", description = "A glob that no generated request may match. Repeatable.")
    abstract val excludeOperation: ListProperty<String>

    @get:Internal
    @get:Option(option = "gaps", description = "Write tests only for what the existing suite misses.")
    abstract val gaps: Property<Boolean>

    @get:Internal
    @get:Option(option = "reviewer", description = "Have a second model criticise each attempt.")
    abstract val reviewer: Property<Boolean>

    @get:Internal
    @get:Option(option = "reviewer-model", description = "The model that reviews.")
    abstract val reviewerModel: Property<String>

    @get:Internal
    @get:Option(option = "budget-usd", description = "The most to spend on models.")
    abstract val budgetUsd: Property<String>

    @get:Internal
    @get:Option(option = "preview", description = "Show the scope, files and prompt, and stop. Gradle keeps --dry-run for itself.")
    abstract val preview: Property<Boolean>

    @get:Internal
    @get:Option(option = "accept-best", description = "Land the best attempt even though it did not pass the gate.")
    abstract val acceptBest: Property<Boolean>

    @get:Internal
    @get:Option(option = "timeout-build", description = "The limit on compiling a candidate, such as 300s or 5m.")
    abstract val timeoutBuild: Property<String>

    @get:Internal
    @get:Option(option = "timeout-test", description = "The limit on a candidate's real runs.")
    abstract val timeoutTest: Property<String>

    @get:Internal
    @get:Option(option = "timeout-antigen", description = "The limit on a candidate's replays.")
    abstract val timeoutAntigen: Property<String>

    @TaskAction
    fun generate() {
        val layers = arrayOf("the command line" to options(), AntigenExtension.SOURCE to settings.get())
        daemon.get().generate(
            GenerateRequest
                .newBuilder()
                .setProject(projectSettings(projectDir.get().asFile, *layers))
                .setTestSetup(Gson().toJson(testSetup.get().describe()))
                .setRequirementsFile(requirementsFile.getOrElse(""))
                .setGaps(gaps.getOrElse(false))
                .setDryRun(preview.getOrElse(false))
                .setAcceptBest(acceptBest.getOrElse(false))
                .build(),
        )
    }

    private fun options() =
        settingsJson(
            "spec" to spec.orNull,
            "requirements" to requirements.orNull?.ifEmpty { null },
            "maxRetries" to maxRetries.orNull,
            "validation.faultDetectionThreshold" to threshold.orNull,
            "validation.enabled" to noValidation.orNull?.not(),
            "generator" to generator.orNull,
            "model" to model.orNull,
            "operations" to operation.orNull?.ifEmpty { null },
            "excludeOperations" to excludeOperation.orNull?.ifEmpty { null },
            "reviewer.enabled" to reviewer.orNull,
            "reviewer.model" to reviewerModel.orNull,
            "budgetUsd" to budgetUsd.orNull,
            "timeouts.build" to timeoutBuild.orNull,
            "timeouts.test" to timeoutTest.orNull,
            "timeouts.metatest" to timeoutAntigen.orNull,
        )
}
