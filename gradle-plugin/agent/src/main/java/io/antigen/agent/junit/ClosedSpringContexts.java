package io.antigen.agent.junit;

import com.google.common.collect.MapMaker;
import io.antigen.agent.guard.Guard;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives replays the beans of a context that the real run has closed, as with {@code
 * DirtiesContext}. To start the application again would use its database, and take seconds.
 */
final class ClosedSpringContexts {
  static final String CONTEXT_LOADER =
      "org/springframework/test/context/cache/DefaultCacheAwareContextLoaderDelegate";
  private static final String CONTEXT =
      "org/springframework/context/support/AbstractApplicationContext";
  // Spring 6.1 and later clear these on close.
  private static final List<String> CLEARED_FIELDS =
      List.of("applicationEventMulticaster", "messageSource");

  private record ClosedContext(
      Object context, Map<String, Object> singletons, Map<String, Object> fields) {}

  private final Map<Object, Object> configurationsByContext = new MapMaker().weakKeys().makeMap();
  // The last one of each configuration. The real tests' need for memory comes first.
  private final Map<Object, SoftReference<ClosedContext>> closedByConfiguration =
      new ConcurrentHashMap<>();
  private final Map<Object, Boolean> reopenedContexts = new MapMaker().weakKeys().makeMap();

  void install(MethodHooks hooks) {
    new ClosedSpringExecutors().install(hooks);
    hooks.atExit(CONTEXT_LOADER, this::recordLoad, "loadContext(");
    hooks.before(CONTEXT, (context, none) -> recordClose(context), "doClose(");
    hooks.at(CONTEXT_LOADER, this::reopenContext, "loadContext(");
    hooks.at(
        CONTEXT_LOADER,
        (loader, arguments) -> findClosed(arguments[0]) == null ? arguments : true,
        "isContextLoaded(");
    hooks.at(
        CONTEXT_LOADER,
        (loader, arguments) -> Guard.applies() ? null : arguments,
        "closeContext(",
        "registerContextUsage(",
        "unregisterContextUsage(");
    // Its `active` flag stays unset, as Spring Boot's shutdown hook waits for that.
    Hook reportActive =
        (context, none) -> Guard.applies() && reopenedContexts.containsKey(context) ? true : none;
    hooks.at(CONTEXT, reportActive, "isActive(", "assertBeanFactoryActive(");
  }

  private Object recordLoad(Object loader, Object[] configuration, Object context) {
    if (!Guard.applies()) {
      configurationsByContext.put(context, configuration[0]);
      closedByConfiguration.remove(configuration[0]);
    }
    return context;
  }

  private void recordClose(Object context) {
    Object configuration = configurationsByContext.remove(context);
    if (configuration != null && !Guard.applies()) {
      Map<String, Object> fields = new HashMap<>();
      CLEARED_FIELDS.forEach(name -> fields.put(name, Members.get(context, name)));
      Map<String, Object> singletons = new HashMap<>(getSingletons(context));
      closedByConfiguration.put(
          configuration, new SoftReference<>(new ClosedContext(context, singletons, fields)));
    }
  }

  private Object reopenContext(Object loader, Object[] configuration) {
    ClosedContext closed = findClosed(configuration[0]);
    if (closed == null) {
      return configuration;
    }
    if (reopenedContexts.put(closed.context, true) == null) {
      closed.fields.forEach((name, value) -> Members.set(closed.context, name, value));
      getSingletons(closed.context).putAll(closed.singletons);
      Object factory = Members.call(closed.context, "getBeanFactory");
      Members.set(factory, "singletonsCurrentlyInDestruction", false);
    }
    return closed.context;
  }

  /** Null in the real run. */
  private ClosedContext findClosed(Object configuration) {
    SoftReference<ClosedContext> closed =
        Guard.applies() ? closedByConfiguration.get(configuration) : null;
    return closed == null ? null : closed.get();
  }

  static Map<String, Object> getSingletons(Object context) {
    return Members.get(Members.call(context, "getBeanFactory"), "singletonObjects");
  }
}
