"""What each fixture's assertions imply: the fields it catches, and with "?" those it cannot judge."""

from antigen_daemon.model.run import Status

SHAPES = {
    "ShapesTest.plain": "name",
    "ShapesTest.weak": "",
    "ShapesTest.parameterized[1]": "name",
    "ShapesTest.parameterized[2]": "count",
    "ShapesTest.randomArguments[1]": "name",
    "ShapesTest.randomArguments[2]": "name",
    "ShapesTest.repeated[1]": "name",
    "ShapesTest.repeated[2]": "name",
    # A wrong name fails the assumption, and the build stays green.
    "ShapesTest.assumes": "count",
    "ShapesTest.timeout": "name",
    "ShapesTest.waitsPastItsTimeout": "name?",
    "ShapesTest.preemptively": "name",
    "ShapesTest.onOtherThreads": "name",
    "ShapesTest.parallelStream": "name",
    "ShapesTest.grouped": "count name",
    "ShapesTest.soft": "name",
    "ShapesTest.softByExtension": "name",
    "ShapesTest.offline": Status.NO_TRAFFIC,
    "ShapesTest.disabled": Status.SKIPPED,
    "ShapesTest.fails": Status.FAILED,
    "ShapesTest$Inner.nested": "name",
    "ShapesTest$Off.inDisabledClass": Status.SKIPPED,
    "RetriedTest.retried[1]": "name",
    "BrokenSetUpTest.<setup>": Status.FAILED,
    "BrokenSetUpTest.neverRuns": Status.SKIPPED,
    "InheritedTest.inherited": "name",
    "FactoryTest.independent[1]": "name",
    "FactoryTest.independent[2][1]": "",
    "FactoryTest.independent[2][2]": "name",
    "FactoryTest.aboutOneResponse": "count",
    "FactoryTest.aboutOneResponse[1]": Status.NO_TRAFFIC,
    "FactoryTest.chained[1]": "id? total",
    "FactoryTest.chained[2]": Status.NO_TRAFFIC,
    "FactoryTest.chained[3]": "name",
}

# Sharing is left out: which of its classes logs in depends on their order.
STATE = {
    "OrderedTest.creates": "id? total",
    "OrderedTest.assertsWhatWasStored": Status.NO_TRAFFIC,
    "OrderedTest.reads": "name",
    "OrderedTest.deletes": "",
    "OrderedTest.keepsAResponse": "name",
    "OrderedTest.storesElsewhere": "count name",
    "OrderedTest.assertsAllThat": Status.NO_TRAFFIC,
    "HooksTest.<setup>": "id? name total",
    "HooksTest.addsToTheCleanUpList": "id? name zone",
    "HooksTest.usesWhatSetUpStored": "id? name zone",
    "NestedTest.stores": "total",
    "NestedTest$Inner.<setup>": "count",
    "NestedTest$Inner.asserts": "name",
    "LazyServerTest.calls[1]": "front",
    "LazyServerTest.calls[2]": "front",
    "PerClassTest.<setup>": "token?",
    "PerClassTest.aStores": "total",
    "PerClassTest.bAsserts": "name user",
    "ExtensionTest.first": "token? user",
    "ExtensionTest.second": "user",
    "StaticConfigTest.aChangesIt": "name token?",
    "StaticConfigTest.bReliesOnIt": "user",
    "OwnServerTest.<setup>": "name",
    "OwnServerTest.callsIt": "front",
    "LeftoversTest.aComplainsQuietly": "count name",
    "LeftoversTest.bHearsComplaints": Status.NO_TRAFFIC,
    "LeftoversTest.skipsAWrite": "id? name?",
    "LeftoversTest.wearsOut": Status.UNREPLAYABLE,
}
# What STATE's real run sends outside any recording: from @AfterAll, from a static initializer,
# and from the server in the test JVM.
STATE_UNRECORDED = {"DELETE /items/": 3, "POST /login": 1, "GET /colours": 1}

# Needs the classes in the order of their names.
LATER = {
    "Classes$AStores.forAnAssertion": "total",
    "Classes$AStores.forARequest": "id?",
    "Classes$AStores.forASetUp": "zone",
    "Classes$AStores.forAClassWithAServer": "name?",
    "Classes$AStores.forAnInitializer": "count?",
    "Classes$AStores.inVain": "",
    "Classes$CopiesIt.asserts": Status.NO_TRAFFIC,
    "Classes$BOverwrites.overwrites": Status.NO_TRAFFIC,
    "Classes$CMakesNoCall.asserts": Status.NO_TRAFFIC,
    "Classes$DReads.reads": "name",
    "Classes$EStartsAServer.asserts": Status.NO_TRAFFIC,
    "TearDowns$OnAField.stores": "total",
    "TearDowns$CleansUpAndAsserts.first": "name",
    "TearDowns$CleansUpAndAsserts.second": "name",
    "TearDowns$ByAnExtension.stores": "count",
    "TearDowns$AfterAFailedTest.aStores": "count?",
    "TearDowns$AfterAFailedTest.bChangesItAndIsSkipped": Status.SKIPPED,
    "TearDowns$AfterAFailedTest.cAsserts": Status.NO_TRAFFIC,
    "Unwinding.deletesInFinally": "id",
    "Unwinding.sendsSomethingNewInFinally": "name",
    "Unwinding.deletesAsAResource": "id",
    "Unwinding.assertsSoftly": "id",
    "Unwinding.assertsInAGroup": "id",
    "Unwinding.asksBeforeItGivesUp": "id id?",
    "Unwinding.expectsAFailure": "name?",
}


def without_sharing(summaries):
    return {name: summary for name, summary in summaries.items() if not name.startswith("Sharing")}
