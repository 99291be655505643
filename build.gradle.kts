plugins {
    base
    checkstyle
    alias(libs.plugins.spotless)
    alias(libs.plugins.kotlin) apply false
    alias(libs.plugins.protobuf) apply false
    alias(libs.plugins.shadow) apply false
}

val javaSources =
    listOf("gradle-plugin", "examples", "tests", "benchmarks")
        .map { folder ->
            fileTree(folder) {
                include("**/*.java")
                exclude("**/build/**", "**/.antigen/**", "**/generated/**", "**/golden/**")
            }
        }.reduce<FileTree, FileTree> { all, tree -> all + tree }

checkstyle {
    toolVersion = "12.3.1"
    configDirectory = file("gradle")
}

val checkstyleJava by tasks.registering(Checkstyle::class) {
    source = javaSources
    classpath = files()
}

tasks.check { dependsOn(checkstyleJava) }

spotless {
    java {
        target(javaSources)
        googleJavaFormat("1.28.0")
    }
    kotlin {
        target("gradle-plugin/*/src/**/*.kt")
        ktlint("1.8.0")
    }
    kotlinGradle {
        target("*.gradle.kts", "gradle-plugin/*/*.gradle.kts", "examples/*/*.gradle.kts")
        ktlint("1.8.0")
    }
}

val daemonParts by configurations.creating { isCanBeConsumed = false }

dependencies {
    daemonParts(project(":protocol", "pythonMessages"))
    daemonParts(project(":agent", "agentJar"))
    daemonParts(project(":wiring"))
}

tasks.register<Sync>("stageDaemon") {
    description = "Puts the jars and the generated messages into the Python package."
    from(daemonParts)
    into("python/antigen_daemon/gen")
    preserve { include("__pycache__/**") }
}
