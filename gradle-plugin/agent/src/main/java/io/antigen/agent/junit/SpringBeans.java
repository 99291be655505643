package io.antigen.agent.junit;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.jvm.Project;
import io.antigen.agent.link.Notices;
import io.antigen.agent.record.Recorder;
import io.antigen.agent.record.Step.Kind;
import io.antigen.agent.replay.Playback;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.state.InitializerReads;
import io.antigen.agent.state.Mocks;
import io.antigen.agent.state.Root;
import io.antigen.agent.state.Use;
import io.antigen.agent.weave.MethodHooks;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The project's singletons in the Spring context of a test are shared state, like static fields.
 */
public final class SpringBeans {
  private static final Names PARAMETERS =
      new Names("org.junit.jupiter.engine.execution.ParameterResolutionUtils");
  private static final Map<Object, SpringBeans> BY_FACTORY = new MapMaker().weakKeys().makeMap();

  private final Set<Object> seen = Sets.newIdentityHashSet();
  // Lazy beans come later, and each lot is a root.
  private final List<Beans> roots = new ArrayList<>();
  private int singletons;

  private SpringBeans() {}

  public static void install(MethodHooks hooks) {
    new ClosedSpringContexts().install(hooks);
    // Spring loads an application inside the first test that needs it, and keeps it for the rest.
    String loader = ClosedSpringContexts.CONTEXT_LOADER;
    hooks.before(loader, (self, none) -> InitializerReads.changeDepth(1), "loadContextInternal(");
    hooks.after(loader, (self, none) -> InitializerReads.changeDepth(-1), "loadContextInternal(");
    hooks.atExit(
        "org/springframework/test/context/support/DefaultTestContext",
        (test, none, context) -> {
          used(context);
          return context;
        },
        "getApplicationContext(");
    hooks.before(
        "org/springframework/beans/factory/support/DefaultSingletonBeanRegistry",
        (factory, none) -> BY_FACTORY.remove(factory),
        "destroySingletons(");
  }

  private static void used(Object context) {
    Scope scope = Scopes.current();
    if (scope == null || scope instanceof Recorder recorder && !getsBeans(recorder.step.kind)) {
      return;
    }
    try {
      Object factory = Members.call(context, "getBeanFactory");
      if (scope instanceof Playback playback) {
        for (Root root : playback.step.unit().start.roots()) {
          if (root instanceof Beans beans) {
            beans.registerIn(ClosedSpringContexts.getSingletons(context));
          }
        }
      }
      boolean serves = context.getClass().getName().contains("WebServer");
      for (Root root :
          BY_FACTORY.computeIfAbsent(factory, key -> new SpringBeans()).roots(factory, serves)) {
        scope.touch(root, Use.READ);
      }
    } catch (RuntimeException | LinkageError e) {
      Notices.add("The agent could not read Spring's beans, so their state is not followed: " + e);
    }
  }

  /** Spring's own class-level callbacks ask for the context too, but read no bean's state. */
  private static boolean getsBeans(Kind kind) {
    return kind == Kind.SETUP || kind == Kind.TEARDOWN
        ? Frames.any(PARAMETERS::has)
        : kind != Kind.CLASS;
  }

  /** In an application that serves the API, only the tests' own beans count. */
  private synchronized List<Root> roots(Object factory, boolean serves) {
    Map<String, Object> all = Members.get(factory, "singletonObjects");
    if (all.size() != singletons) {
      singletons = all.size();
      Predicate<Class<?>> isOwn = serves ? Project::isTestCode : Project::contains;
      Map<String, Object> fresh = new LinkedHashMap<>();
      all.forEach(
          (name, bean) -> {
            Object target = target(bean);
            boolean isState =
                isOwn.test(target.getClass())
                    || Mocks.isMock(target)
                    || findDeclaringClass(factory, name).filter(isOwn).isPresent();
            if (isState && seen.add(target)) {
              fresh.put(name, bean);
            }
          });
      if (!fresh.isEmpty()) {
        roots.add(new Beans(fresh));
      }
    }
    return List.copyOf(roots);
  }

  /** The class whose {@code Bean} method made the bean, which may be a library's cache or list. */
  private static Optional<Class<?>> findDeclaringClass(Object factory, String name) {
    Object definition =
        Members.<Map<String, Object>>get(factory, "mergedBeanDefinitions").get(name);
    return Optional.ofNullable(definition)
        .map(each -> Members.<Method>call(each, "getResolvedFactoryMethod"))
        .map(Method::getDeclaringClass);
  }

  /** Some singletons of one context. */
  private static final class Beans extends Root {
    private final Map<String, Object> beansByName;
    private final Object[] targets;

    Beans(Map<String, Object> beansByName) {
      this.beansByName = beansByName;
      targets = beansByName.values().stream().map(SpringBeans::target).toArray();
    }

    /** A replay may get a later context of the same configuration than its real run had. */
    void registerIn(Map<String, Object> singletons) {
      int index = 0;
      for (Map.Entry<String, Object> bean : beansByName.entrySet()) {
        // Otherwise a second set-up has replaced the bean with the one of that context.
        if (targets[index++] == target(bean.getValue())) {
          singletons.replace(bean.getKey(), bean.getValue());
        }
      }
    }

    @Override
    public String describe() {
      return "a Spring bean";
    }

    @Override
    public Object get() {
      return targets;
    }

    @Override
    public void set(Object value) {
      // The array is restored in place.
    }
  }

  /** The bean behind a proxy, if there is just one. */
  private static Object target(Object bean) {
    for (Class<?> face : bean.getClass().getInterfaces()) {
      if (face.getName().equals("org.springframework.aop.framework.Advised")) {
        Object source = Members.call(bean, "getTargetSource");
        boolean single = source.getClass().getSimpleName().equals("SingletonTargetSource");
        return single ? target(Members.call(source, "getTarget")) : bean;
      }
    }
    return bean;
  }
}
