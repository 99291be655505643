package io.antigen.agent.speed.restassured;

import static io.antigen.agent.speed.Caches.inReplays;

import io.antigen.agent.jvm.Frames;
import io.antigen.agent.jvm.Guest;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.jvm.Names;
import io.antigen.agent.speed.Memo;
import io.antigen.agent.weave.Hook;
import io.antigen.agent.weave.MethodHooks;
import java.util.Arrays;
import java.util.List;

/** Where RestAssured spends a replay's time. */
public final class RestAssuredCaches {
  private static final String JSON = "io/restassured/internal/path/json/";
  private static final Names REST_ASSURED = new Names("io.restassured.");
  private static final Names ALLURE = new Names("io.qameta.allure.attachment.");
  private static final Names FREEMARKER = new Names("freemarker.");
  private static final Names PLUMBING =
      new Names(
          "java.",
          "jdk.",
          "groovy.",
          "org.codehaus.groovy.",
          "io.restassured.path.json.mapper.factory.");

  private RestAssuredCaches() {}

  public static void install(MethodHooks hooks) {
    Hook eval = guest("PathScripts");
    hooks.at(JSON + "JSONAssertion", eval, "eval(Ljava/lang/");
    hooks.at("io/restassured/internal/path/xml/XMLAssertion", eval, "eval(Ljava/lang/");
    hooks.at(JSON + "JSONAssertion", PlainPaths::evaluate, "getAsJsonObject(");
    hooks.at(JSON + "ConfigurableJsonSlurper", inReplays(Slurper::parseText), "parseText(");
    RequestShortcuts.install(hooks);
    hooks.at(
        "io/restassured/internal/filter/FilterContextImpl",
        inReplays(guest("FilterChain")),
        "next(");
    hooks.at(
        RequestShortcuts.REQUEST,
        inReplays(guest("HeaderMerging")),
        "removeMergedHeadersIfNeeded(");
    hooks.at(
        "io/restassured/internal/ResponseSpecificationImpl",
        inReplays(RestAssuredCaches::outerField),
        "this$dist$get$");
    // It is called with so many types that Groovy links its call sites again each time.
    hooks.at(
        "io/restassured/internal/common/assertion/AssertParameter",
        (none, arguments) -> arguments[0] == null ? arguments : arguments[0],
        "notNull(");

    for (String mapper : List.of("Jackson2", "Jackson3", "Gson")) {
      String factory =
          "io/restassured/path/json/mapper/factory/Default" + mapper + "ObjectMapperFactory";
      Memo.install(
          hooks, factory, "create(", (self, arguments) -> isUnseen() ? self.getClass() : null);
    }
    // The factory is immutable, and keeps the schemas that it has loaded and checked.
    Memo.install(
        hooks,
        "com/github/fge/jsonschema/main/JsonSchemaFactory",
        "byDefault(",
        (self, arguments) -> Arrays.asList(Thread.currentThread().getContextClassLoader()));
    // Allure's filter reads and parses its templates again for each request and each response.
    Memo.install(
        hooks,
        "freemarker/template/Configuration",
        "getTemplate(Ljava/lang/String;)",
        (self, name) -> Frames.calledBy(ALLURE::has, FREEMARKER) ? name[0] : null);
  }

  private static Hook guest(String name) {
    Guest<Hook> hook = new Guest<>(Hook.class, "io.antigen.agent.speed.groovy." + name);
    return (self, arguments) -> hook.get(self.getClass()).enter(self, arguments);
  }

  /** Groovy's way for an inner class to read a field goes through a template string. */
  private static Object outerField(Object outer, Object[] name) {
    try {
      return Members.get(outer, (String) name[0]);
    } catch (NoSuchFieldError property) {
      return name;
    }
  }

  /**
   * A mapper can be shared only if it goes straight to RestAssured: other code might configure it.
   */
  private static boolean isUnseen() {
    return Frames.calledBy(REST_ASSURED::has, PLUMBING);
  }
}
