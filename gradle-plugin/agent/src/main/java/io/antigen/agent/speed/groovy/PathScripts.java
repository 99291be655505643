package io.antigen.agent.speed.groovy;

import groovy.lang.Binding;
import groovy.lang.GroovyShell;
import groovy.lang.Script;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.speed.Caches;
import io.antigen.agent.speed.PathSteps;
import io.antigen.agent.speed.Recent;
import io.antigen.agent.weave.Hook;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.codehaus.groovy.runtime.InvokerHelper;

/** Stands in for RestAssured's `eval(root, object, expression)`, which compiles on every call. */
public final class PathScripts implements Hook {
  // An expression can name classes, which are looked up in the thread's class loader.
  private record Source(String text, ClassLoader loader) {}

  private final Recent<Source, Class<? extends Script>> compiled = new Recent<>(1000);

  @Override
  public Object enter(Object assertion, Object[] arguments) {
    String root = arguments[0].toString();
    String expression = arguments[2].toString();
    List<Object> steps = Caches.inReplay() ? PathSteps.of(expression).orElse(null) : null;
    if (steps != null && steps.get(0).equals(root)) {
      return follow(arguments[1], steps.subList(1, steps.size()));
    }
    Map<String, Object> parameters = Members.get(assertion, "params");
    Map<String, Object> variables =
        parameters == null ? new HashMap<>() : new HashMap<>(parameters);
    variables.put(root, arguments[1]);
    Source source = new Source(expression, Thread.currentThread().getContextClassLoader());
    // A new shell names its first script Script1, which RestAssured looks for in error messages.
    Class<? extends Script> script =
        compiled.get(source, it -> new GroovyShell().parse(it.text).getClass());
    return InvokerHelper.createScript(script, new Binding(variables)).run();
  }

  /** What the script would do. Starting Groovy's compiler costs as much as a thousand replays. */
  private static Object follow(Object root, List<Object> steps) {
    Object value = root;
    for (Object step : steps) {
      if (step instanceof String name) {
        value = InvokerHelper.getProperty(value, name);
      } else if (step == PathSteps.SIZE) {
        value = InvokerHelper.invokeMethod(value, "size", InvokerHelper.EMPTY_ARGS);
      } else {
        value = InvokerHelper.invokeMethod(value, "getAt", step);
      }
    }
    return value;
  }
}
