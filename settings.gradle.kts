pluginManagement { repositories { mavenCentral() } }
dependencyResolutionManagement { repositories { mavenCentral() } }

rootProject.name = "antigen"

listOf("protocol", "agent", "wiring", "plugin").forEach {
    include(it)
    project(":$it").projectDir = file("gradle-plugin/$it")
}
