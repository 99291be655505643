package io.antigen.wiring;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.gradle.api.Project;
import org.gradle.api.file.FileCollection;
import org.gradle.api.tasks.testing.Test;
import org.gradle.api.tasks.testing.junitplatform.JUnitPlatformOptions;

/** The filters of each task that could run a test that lands among those of `test`. */
final class Selections {
  private Selections() {}

  static List<Map<String, Object>> of(Project project, Test test) {
    List<Map<String, Object>> selections = new ArrayList<>();
    for (Test task : project.getTasks().withType(Test.class)) {
      FileCollection classes = task.getTestClassesDirs();
      if (task.getOptions() instanceof JUnitPlatformOptions
          && classes != null
          && !Collections.disjoint(classes.getFiles(), test.getTestClassesDirs().getFiles())) {
        selections.add(of(task, (JUnitPlatformOptions) task.getOptions()));
      }
    }
    return selections;
  }

  private static Map<String, Object> of(Test task, JUnitPlatformOptions options) {
    Map<String, Object> fields = new HashMap<>();
    fields.put("name", task.getName());
    fields.put("includes", TestSetup.texts(task.getIncludes()));
    fields.put("excludes", TestSetup.texts(task.getExcludes()));
    fields.put("include_tests", TestSetup.texts(task.getFilter().getIncludePatterns()));
    fields.put("exclude_tests", TestSetup.texts(task.getFilter().getExcludePatterns()));
    fields.put("include_tags", TestSetup.texts(options.getIncludeTags()));
    fields.put("exclude_tags", TestSetup.texts(options.getExcludeTags()));
    return fields;
  }
}
