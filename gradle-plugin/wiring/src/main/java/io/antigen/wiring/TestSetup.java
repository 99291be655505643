package io.antigen.wiring;

import static java.util.stream.Collectors.toList;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.compile.JavaCompile;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;
import org.gradle.jvm.toolchain.JavaLauncher;

/**
 * How a project compiles and runs its tests. Everything is read late, after the build script has
 * had its say, and is held in a form that the configuration cache can store.
 */
public final class TestSetup {
  private final Map<String, FileCollection> paths = new HashMap<>();
  private final Provider<Map<String, Object>> options;

  public TestSetup(Project project, Test test) {
    SourceSet sources =
        project.getExtensions().getByType(SourceSetContainer.class).getByName("test");
    JavaCompile compile =
        project.getTasks().named(sources.getCompileJavaTaskName(), JavaCompile.class).get();
    paths.put("compile_classpath", late(project, compile::getClasspath));
    paths.put("runtime_classpath", late(project, test::getClasspath));
    paths.put("processor_path", late(project, compile.getOptions()::getAnnotationProcessorPath));
    paths.put("test_classes_dirs", late(project, test::getTestClassesDirs));
    options = project.provider(() -> options(project, compile, test));
  }

  /** The fields of the daemon's TestSetup. Call it from a task's action. */
  public Map<String, Object> describe() {
    Map<String, Object> fields = new HashMap<>(options.get());
    paths.forEach(
        (name, files) ->
            fields.put(name, files.getFiles().stream().map(File::getPath).collect(toList())));
    return fields;
  }

  private static FileCollection late(Project project, Callable<?> files) {
    return project.files(files);
  }

  private static Map<String, Object> options(Project project, JavaCompile compile, Test test) {
    Map<String, String> properties = new HashMap<>();
    test.getSystemProperties()
        .forEach((name, value) -> properties.put(name, Objects.toString(value, "")));
    Map<String, Object> fields = new HashMap<>();
    fields.put("build_tool", "gradle");
    fields.put("java_home", javaHome(test));
    fields.put("compiler_args", compilerArgs(compile));
    fields.put("jvm_args", jvmArgs(test));
    fields.put("system_properties", properties);
    fields.put("working_dir", test.getWorkingDir().getPath());
    fields.put("uses_junit_platform", test.getOptions() instanceof JUnitPlatformOptions);
    fields.put("selections", Selections.of(project, test));
    return fields;
  }

  /** Gradle 7 has no launcher unless a toolchain is declared. */
  private static String javaHome(Test test) {
    JavaLauncher launcher = test.getJavaLauncher().getOrNull();
    return launcher == null
        ? System.getProperty("java.home")
        : launcher.getMetadata().getInstallationPath().getAsFile().getPath();
  }

  /** Argument providers are left out: Error Prone's needs a compiler that Gradle has set up. */
  private static List<String> compilerArgs(JavaCompile compile) {
    List<String> args = texts(compile.getOptions().getCompilerArgs());
    if (args.stream().noneMatch(arg -> arg.startsWith("--release"))) {
      Integer release = compile.getOptions().getRelease().getOrNull();
      args.addAll(
          release != null
              ? Arrays.asList("--release", release.toString())
              : Arrays.asList(
                  "-source", compile.getSourceCompatibility(),
                  "-target", compile.getTargetCompatibility()));
    }
    return args;
  }

  /** Argument providers are left out: JaCoCo's would count a candidate's run as coverage. */
  private static List<String> jvmArgs(Test test) {
    List<String> args = texts(test.getJvmArgs());
    if (test.getMaxHeapSize() != null) {
      args.add("-Xmx" + test.getMaxHeapSize());
    }
    return args;
  }

  /** A Groovy script may put GStrings into a list of strings. */
  static List<String> texts(Collection<?> values) {
    List<String> texts = new ArrayList<>();
    if (values != null) {
      values.forEach(value -> texts.add(value.toString()));
    }
    return texts;
  }
}
