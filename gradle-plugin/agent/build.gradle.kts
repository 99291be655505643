plugins {
    java
    alias(libs.plugins.shadow)
}

dependencies {
    implementation(project(":protocol"))
    implementation(libs.asm.analysis)
    implementation(libs.asm.commons)
    implementation(libs.aspectj.weaver)

    // The user's own JUnit serves at run time.
    compileOnly(libs.junit.jupiter.engine)
    compileOnly(libs.junit.launcher)

    // So do the libraries that the agent adapts or speeds up.
    compileOnly(libs.groovy)
    compileOnly(libs.httpclient4)
    compileOnly(libs.httpclient5)
    compileOnly(libs.okhttp)
    compileOnly(libs.rest.assured)
}

tasks.withType<JavaCompile>().configureEach {
    options.release = 17
    // Otherwise each shape of concatenation is linked on first use, while the user's tests wait.
    options.compilerArgs.add("-XDstringConcat=inline")
}

tasks.shadowJar {
    archiveFileName = "antigen-agent.jar"
    listOf("io.grpc", "io.perfmark", "com.google", "okio", "kotlin", "org.objectweb.asm", "org.aspectj", "aj.org")
        .forEach { relocate("$it.", "io.antigen.shaded.$it.") }
    duplicatesStrategy = DuplicatesStrategy.INCLUDE
    mergeServiceFiles()
    exclude("META-INF/*.kotlin_module", "**/*.kotlin_builtins", "META-INF/versions/**", "META-INF/LICENSE*")
    exclude("android/**", "javax/**", "org/codehaus/**", "org/intellij/**", "org/jetbrains/**", "org/jspecify/**")
    manifest.attributes("Premain-Class" to "io.antigen.agent.Agent", "Can-Retransform-Classes" to "true")
}

configurations.consumable("agentJar") { outgoing.artifact(tasks.shadowJar) }
