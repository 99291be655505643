package io.antigen.agent.speed;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a GPath expression that only steps through names, indexes and `size()`. */
public final class PathSteps {
  public static final Object SIZE = new Object();

  private static final Pattern STEP =
      Pattern.compile("(?:^|(?<=.)\\.)(?:(size\\(\\))|([a-zA-Z_]\\w*))|\\[(0|[1-9]\\d{0,8})]");
  // Groovy or RestAssured gives these a meaning of their own.
  private static final Pattern SPECIAL =
      Pattern.compile("(?i).*(class|properties).*|this|super|new");
  private static final Recent<String, Optional<List<Object>>> READ = new Recent<>(4096);

  private PathSteps() {}

  /** Names, indexes and {@link #SIZE}, at least one; or nothing if the path holds anything else. */
  public static Optional<List<Object>> of(String path) {
    return READ.get(path, PathSteps::read);
  }

  private static Optional<List<Object>> read(String path) {
    List<Object> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 0; at < path.length(); at = step.end()) {
      if (!step.find(at) || step.start() != at) {
        return Optional.empty();
      }
      String name = step.group(2);
      if (name != null && SPECIAL.matcher(name).matches()) {
        return Optional.empty();
      }
      steps.add(
          name != null ? name : step.group(1) != null ? SIZE : Integer.valueOf(step.group(3)));
    }
    return steps.isEmpty() ? Optional.empty() : Optional.of(steps);
  }
}
