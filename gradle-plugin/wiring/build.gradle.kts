// What both the plugin and the command line's init scripts do to a build.
plugins { `java-library` }

dependencies { compileOnly(gradleApi()) }

// Under the command line, Gradle itself may run on an older Java than the tests do.
tasks.withType<JavaCompile>().configureEach { options.release = 8 }

tasks.jar { archiveFileName = "antigen-wiring.jar" }
