import java.util.UUID

plugins {
    `java-gradle-plugin`
    `maven-publish`
    alias(libs.plugins.kotlin)
    alias(libs.plugins.shadow)
}

val daemonParts by configurations.creating { isCanBeConsumed = false }

dependencies {
    implementation(project(":protocol"))
    implementation(project(":wiring"))
    implementation(kotlin("stdlib"))
    implementation(libs.gson)

    daemonParts(project(":protocol", "pythonMessages"))
    daemonParts(project(":agent", "agentJar"))
    daemonParts(project(":wiring"))
}

kotlin.compilerOptions {
    jvmTarget = org.jetbrains.kotlin.gradle.dsl.JvmTarget.JVM_17
    allWarningsAsErrors = true
}
tasks.withType<JavaCompile>().configureEach { options.release = 17 }

gradlePlugin.plugins.create("antigen") {
    id = "io.antigen"
    implementationClass = "io.antigen.gradle.AntigenPlugin"
}

// The plugin carries the daemon's sources, so that only their dependencies are ever installed.
val daemonZip by tasks.registering(Zip::class) {
    archiveFileName = "daemon.zip"
    from("../../python") { exclude("**/__pycache__/**", "antigen_daemon/gen/**") }
    from(daemonParts) { into("antigen_daemon/gen") }
    from("../../requirements/daemon.txt") { rename { "requirements.txt" } }
}

// Names the folder that the archive is unpacked into, so that later builds need not read it.
val daemonSum by tasks.registering {
    val archive = daemonZip.flatMap { it.archiveFile }
    val sum = layout.buildDirectory.file("daemon.sum")
    inputs.file(archive)
    outputs.file(sum)
    doLast { sum.get().asFile.writeText(UUID.nameUUIDFromBytes(archive.get().asFile.readBytes()).toString()) }
}

tasks.jar { archiveClassifier = "plain" }

tasks.shadowJar {
    archiveClassifier = ""
    from(files(daemonZip, daemonSum)) { into("io/antigen/client") }
    listOf("kotlin", "io.grpc", "io.perfmark", "com.google", "okio").forEach { relocate("$it.", "io.antigen.shaded.$it.") }
    duplicatesStrategy = DuplicatesStrategy.INCLUDE
    mergeServiceFiles()
    exclude("META-INF/*.kotlin_module", "**/*.kotlin_builtins", "META-INF/versions/**", "META-INF/LICENSE*")
    exclude("android/**", "javax/**", "org/codehaus/**", "org/intellij/**", "org/jetbrains/**", "org/jspecify/**")
}

// Publish the relocated jar alone, with no dependencies.
shadow { addShadowVariantIntoJavaComponent = false }
listOf("apiElements", "runtimeElements").forEach { name ->
    configurations.named(name) {
        setExtendsFrom(emptyList())
        outgoing.artifacts.clear()
        outgoing.artifact(tasks.shadowJar)
    }
}

publishing {
    publications.withType<MavenPublication>().matching { it.name == "pluginMaven" }.configureEach {
        artifactId = "antigen-gradle-plugin"
    }
    providers.gradleProperty("antigenRepository").orNull?.let { location ->
        repositories.maven(location) {
            name = "antigen"
            if (providers.gradleProperty("antigenUsername").isPresent) credentials(PasswordCredentials::class)
        }
    }
}
