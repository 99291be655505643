plugins {
    `java-library`
    alias(libs.plugins.protobuf)
}

dependencies {
    api(libs.grpc.protobuf)
    api(libs.grpc.stub)
    api(libs.protobuf.lite)
    implementation(libs.grpc.okhttp)
}

tasks.withType<JavaCompile>().configureEach { options.release = 17 }

sourceSets.main { proto { srcDir("../../proto") } }

protobuf {
    protoc { artifact = libs.protoc.get().toString() }
    plugins {
        create("grpc") {
            artifact =
                libs.grpc.codegen
                    .get()
                    .toString()
        }
    }
    generateProtoTasks {
        all().configureEach {
            builtins {
                named("java") { option("lite") }
                create("python")
                create("pyi")
            }
            plugins { create("grpc") { option("lite") } }
        }
    }
}

val pythonMessages by tasks.registering(Sync::class) {
    from(tasks.named("generateProto")) { include("**/*.py", "**/*.pyi") }
    eachFile { path = name }
    includeEmptyDirs = false
    into(layout.buildDirectory.dir("python"))
}

configurations.consumable("pythonMessages") { outgoing.artifact(pythonMessages) }
