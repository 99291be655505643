plugins {
    java
    id("io.antigen") version "1.0.0-SNAPSHOT"
}

repositories { mavenCentral() }

dependencies {
    testImplementation(platform("org.junit:junit-bom:5.14.5"))
    testImplementation("org.junit.jupiter:junit-jupiter")
    testImplementation("io.rest-assured:rest-assured:5.5.7")
    testImplementation("org.assertj:assertj-core:3.27.7")
    testRuntimeOnly("org.junit.platform:junit-platform-launcher")
}

tasks.withType<JavaCompile>().configureEach { options.encoding = "UTF-8" }

tasks.test {
    useJUnitPlatform()
    // The result depends on a server, which Gradle cannot see.
    outputs.upToDateWhen { false }
}
