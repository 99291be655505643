package io.antigen.client

import com.google.gson.Gson
import io.antigen.protocol.ProjectSettings
import io.antigen.protocol.SettingsLayer
import java.io.File

/** Values for keys of antigen.yml as JSON, where `a.b` is `b` under `a`. Nulls are left out. The daemon validates them. */
internal fun settingsJson(vararg values: Pair<String, Any?>): String {
    fun nest(entries: List<Pair<List<String>, Any?>>): Any? =
        entries.find { it.first.isEmpty() }?.second
            ?: entries.groupBy({ it.first.first() }, { it.first.drop(1) to it.second }).mapValues { nest(it.value) }
    return Gson().toJson(nest(values.filter { it.second != null }.map { it.first.split(".") to it.second }))
}

/** Each layer is its source and its JSON, strongest first. */
internal fun projectSettings(
    projectDir: File,
    vararg layers: Pair<String, String>,
): ProjectSettings =
    ProjectSettings
        .newBuilder()
        .setProjectDir(projectDir.absolutePath)
        .addAllLayers(
            layers.map { (source, json) ->
                SettingsLayer
                    .newBuilder()
                    .setSource(source)
                    .setJson(json)
                    .build()
            },
        ).putAllEnvironment(System.getenv())
        .build()
