package io.antigen.client

import io.antigen.AntigenException
import java.io.File
import java.io.IOException
import java.nio.file.Files
import java.nio.file.StandardCopyOption
import java.util.UUID
import java.util.concurrent.TimeUnit
import java.util.zip.ZipInputStream

/** The daemon's sources and a Python that can run them, each put into Gradle's user home once. */
internal class Installation(
    gradleUserHome: File,
    private val announce: (String) -> Unit,
) {
    private val cache = File(gradleUserHome, "caches/antigen").absoluteFile
    private val readyPython = System.getenv(READY_PYTHON)?.ifBlank { null }

    val sources = createOnce(File(cache, "daemon-${resource("daemon.sum").use { it.readBytes().decodeToString() }}"), ::unpack)
    val requirements = File(sources, "requirements.txt")

    private val privatePython = File(cache, "python-${UUID.nameUUIDFromBytes(requirements.readBytes())}")

    fun python(): String = readyPython ?: PythonEnvironment(createOnce(privatePython, ::provision)).interpreter

    /** True if the private environment had stopped working. [python] then makes a new one. */
    fun discardBrokenPython() =
        readyPython == null && privatePython.exists() && !PythonEnvironment(privatePython).check().succeeded &&
            privatePython.deleteRecursively()

    private fun provision(folder: File) {
        val base = findPython()
        announce("Antigen: installing the daemon's Python packages. This happens once.")
        PythonEnvironment(folder).create(base, requirements)
    }

    /** Fills a draft and renames it, so that an interrupted or concurrent build never sees half a folder. */
    private fun createOnce(
        folder: File,
        fill: (File) -> Unit,
    ): File {
        if (folder.exists()) return folder
        // A killed build leaves its draft behind.
        val abandoned = System.currentTimeMillis() - TimeUnit.DAYS.toMillis(1)
        cache.listFiles { file -> file.name.startsWith("draft-") && file.lastModified() < abandoned }?.forEach { it.deleteRecursively() }
        val draft = File(cache, "draft-${UUID.randomUUID()}")
        try {
            Files.createDirectories(draft.toPath())
            fill(draft)
            Files.move(draft.toPath(), folder.toPath(), StandardCopyOption.ATOMIC_MOVE)
        } catch (error: IOException) {
            if (!folder.exists()) throw AntigenException("Cannot install Antigen's daemon in $cache: $error")
        } finally {
            draft.deleteRecursively()
        }
        return folder
    }

    private fun unpack(folder: File) =
        ZipInputStream(resource("daemon.zip").buffered()).use { zip ->
            generateSequence { zip.nextEntry }.filterNot { it.isDirectory }.forEach { entry ->
                val file = folder.toPath().resolve(entry.name)
                Files.createDirectories(file.parent)
                Files.copy(zip, file)
            }
        }

    private fun resource(name: String) = checkNotNull(javaClass.getResourceAsStream(name))
}
