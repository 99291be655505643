package io.antigen.agent.state;

import com.google.common.collect.MapMaker;
import io.antigen.agent.jvm.Members;
import io.antigen.agent.scope.Scope;
import io.antigen.agent.scope.Scopes;
import io.antigen.agent.weave.MethodHooks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives access to the handler of a Mockito or MockK mock, which holds its stubbing and its
 * invocations. No field of an inline mock references it, and Mockito's reset replaces it.
 */
public final class Mocks {
  private static final String BYTE_BUDDY = "org/mockito/internal/creation/bytebuddy/";
  private static final List<String> MOCK_MAKER_CLASSES =
      List.of(
          BYTE_BUDDY + "ByteBuddyMockMaker",
          BYTE_BUDDY + "InlineByteBuddyMockMaker",
          "org/mockito/internal/creation/proxy/ProxyMockMaker");

  private static final Map<Object, Object> MOCK_MAKERS = new MapMaker().weakKeys().makeMap();
  // A stub references its mock, and MockK references the stub.
  private static final Map<Object, Object> MOCKK_STUBS =
      new MapMaker().weakKeys().weakValues().makeMap();
  private static final Map<Object, Root> STATIC_HANDLERS = new ConcurrentHashMap<>();
  private static final ThreadLocal<Object> PROGRESS = new ThreadLocal<>();
  private static volatile boolean anyCreated;

  private Mocks() {}

  public static void install(MethodHooks hooks) {
    for (String maker : MOCK_MAKER_CLASSES) {
      hooks.atExit(maker, (self, arguments, mock) -> register(mock, self), "createMock(");
      hooks.atExit(
          maker,
          (self, arguments, spy) -> ((Optional<?>) spy).map(each -> register(each, self)),
          "createSpy(");
    }
    hooks.after(
        "org/mockito/internal/progress/MockingProgressImpl",
        (progress, none) -> PROGRESS.set(progress),
        "<init>(");
    hooks.before(
        "io/mockk/impl/stub/StubRepository",
        (self, arguments) -> registerStub(arguments[0], arguments[1]),
        "add(");
    // A call of a static mock goes through no field.
    hooks.before(
        BYTE_BUDDY + "InlineDelegateByteBuddyMockMaker",
        (maker, arguments) -> accessStaticMock(arguments[0], Use.OVERWRITE).set(arguments[2]),
        "createStaticMock(");
    hooks.before(
        BYTE_BUDDY + "MockMethodAdvice",
        (advice, arguments) -> accessStaticMock(arguments[0], Use.READ),
        "handleStatic(");
  }

  private static Root accessStaticMock(Object mockedClass, Use use) {
    Root handler = STATIC_HANDLERS.computeIfAbsent(mockedClass, key -> Root.holding(null));
    Scope scope = Scopes.current();
    if (scope != null) {
      scope.touch(handler, use);
    }
    return handler;
  }

  /** Discards a stubbing or verification that an earlier replay on this thread did not finish. */
  public static void resetProgress() {
    if (PROGRESS.get() != null) {
      Members.call(PROGRESS.get(), "reset");
    }
  }

  public static boolean isMock(Object object) {
    return anyCreated && (MOCK_MAKERS.containsKey(object) || MOCKK_STUBS.containsKey(object));
  }

  /** Null once Mockito has cleared its inline mocks. */
  static Object getHandler(Object mock) {
    if (!MOCK_MAKERS.containsKey(mock)) {
      return MOCKK_STUBS.get(mock);
    }
    Object handler = Members.call(MOCK_MAKERS.get(mock), "getHandler", mock);
    boolean disabled = handler != null && handler.getClass().getName().contains("Disabled");
    return disabled ? null : handler;
  }

  static void setHandler(Object mock, Object handler) {
    if (MOCK_MAKERS.containsKey(mock) && handler != null && handler != getHandler(mock)) {
      Object settings = Members.call(handler, "getMockSettings");
      Members.call(MOCK_MAKERS.get(mock), "resetMock", mock, handler, settings);
    }
  }

  /** An object that MockK mocks only for a while may have been copied without a handler. */
  private static void registerStub(Object mock, Object stub) {
    if (stub.getClass().getSimpleName().endsWith("KStub")
        && Set.of("REGULAR", "SPY").contains(Members.get(stub, "mockType").toString())) {
      MOCKK_STUBS.put(mock, stub);
      anyCreated = true;
    }
  }

  private static Object register(Object mock, Object maker) {
    MOCK_MAKERS.put(mock, maker);
    anyCreated = true;
    return mock;
  }
}
