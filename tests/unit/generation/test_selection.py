"""Which tests a Gradle or Maven build runs, and what follows for their names."""

import pytest

from antigen_daemon.generation.buildtools.pom import Pom
from antigen_daemon.generation.core.toolchain.naming import naming_for, why_overlooked
from antigen_daemon.generation.core.toolchain.selection import Selection, is_run
from antigen_daemon.java.naming import Naming


def task(**filters):
    return Selection("test", **{name: tuple(value.split(",")) for name, value in filters.items()})


@pytest.mark.parametrize(
    ("selection", "runs"),
    [
        (task(), True),
        (task(includes="**/*Test.class"), True),
        (task(includes="**/*Test*"), True),
        (task(includes="**/*Test.java"), False),
        (task(includes="*Test.class"), False),
        (task(includes="shop/"), True),
        (task(includes="other/**"), False),
        (task(excludes="**/generated/**"), False),
        (task(excludes="**/generated"), False),
        (task(excludes="generated/**"), True),
        (task(include_tests="*Test"), True),
        (task(include_tests="OrdersTest"), True),
        (task(include_tests="OrdersTest*.reads"), True),
        (task(include_tests="shop.unit.*"), False),
        (task(exclude_tests="*.reads"), False),
        (task(exclude_tests="generated.*"), True),
        (task(include_tags="unit,api"), True),
        (task(include_tags="unit"), False),
        (task(include_tags="!slow"), True),
        (task(include_tags="unit | api & !(slow | flaky)"), True),
        (task(include_tags="(unit | api) & slow"), False),
        (task(include_tags="none()"), False),
        (task(exclude_tags="any()"), False),
    ],
)
def test_gradles_filters(selection, runs):
    assert selection.runs("shop.generated.OrdersTest$Reading", "reads", ["api"]) is runs


@pytest.mark.parametrize(
    ("selections", "naming"),
    [
        ([], Naming()),
        ([task(includes="**/*IT.class")], Naming(suffix="IT")),
        ([task(includes="**/Check*")], Naming("Check", "")),
        ([task(include_tests="*IntegrationTest")], Naming(suffix="IntegrationTest")),
        ([task(includes="**/*Api*Test.class")], Naming(suffix="ApiTest")),
        ([task(include_tests="generated.Api*Spec.*")], Naming("Api", "Spec")),
        ([task(excludes="**/*Test.class")], Naming(suffix="IT")),
        ([task(include_tags="api & !slow")], Naming(tags=("api",))),
        ([task(include_tags="api & smoke")], Naming(tags=("api", "smoke"))),
        ([task(excludes="generated/**"), task(include_tags="api")], Naming(tags=("api",))),
    ],
)
def test_the_plainest_naming_that_some_task_runs_is_chosen(selections, naming):
    assert naming_for(selections, "generated") == naming


def test_a_package_that_no_task_runs_is_named_with_the_filters():
    selections = [task(include_tests="acme.*")]
    assert naming_for(selections, "generated") is None
    assert why_overlooked(selections, "generated").endswith("\n  test: include tests acme.*")


def pom(properties="", goal="integration-test", **plugins):
    """As `help:effective-pom` has it: each plugin's settings are in its execution."""
    listed = "".join(
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><executions><execution>"
        f"<id>default-test{'Compile' * (name == 'compiler')}</id><configuration>{settings}</configuration>"
        f"<goals><goal>{goal if name == 'failsafe' else 'test'}</goal></goals>"
        "</execution></executions></plugin>"
        for name, settings in plugins.items()
    )
    inside = f"<properties>{properties}</properties><build><plugins>{listed}</plugins></build>"
    return Pom(f'<project xmlns="http://maven.apache.org/POM/4.0.0">{inside}</project>'.encode())


def including(pattern):
    return f"<includes><!-- why --><include>{pattern}</include></includes>"


@pytest.mark.parametrize(
    ("project", "running"),
    [
        (pom(surefire=""), "OrdersTest"),
        (pom(surefire="", failsafe=""), "OrdersTest OrdersIT"),
        (pom(surefire="<skipTests>true</skipTests>", failsafe=""), "OrdersIT"),
        (pom(surefire="<groups>${test.groups}</groups>" + including("${only}")), "OrdersTest"),
        (pom(surefire=including("**/*IT.java")), "OrdersIT"),
        (pom(surefire=including("*IT, demo.*Spec")), "OrdersIT OrdersSpec"),
        (pom(surefire=including("**/Orders*.*, !*IT")), "OrdersTest OrdersSpec"),
        (pom(surefire=including("other/**/*Test.java")), ""),
        (pom(surefire=including("%regex[.*]")), "OrdersTest OrdersIT OrdersSpec"),
        (pom(surefire="<excludes><exclude>**/demo/**</exclude></excludes>"), ""),
        (pom(surefire="<excludes><exclude>demo/</exclude></excludes>"), "OrdersTest"),
        (pom(surefire=including("/demo/*IT")), "OrdersIT"),
        (pom(surefire="<includes>*IT,*Spec</includes>"), "OrdersIT OrdersSpec"),
        (pom("<surefire.includes>*Spec</surefire.includes>", surefire=""), "OrdersSpec"),
        (pom("<surefire.includes>*Spec</surefire.includes>", surefire=including("*IT")), "OrdersIT"),
        (pom("<failsafe.excludes>Orders*</failsafe.excludes>", surefire="", failsafe=""), "OrdersTest"),
        (pom(surefire="<test>*Spec</test><excludes>Orders*</excludes>" + including("*IT")), "OrdersSpec"),
        (pom("<it.test>*Spec</it.test>", surefire="", failsafe=""), "OrdersTest OrdersSpec"),
        (pom(surefire="<includesFile>tests.txt</includesFile>"), "OrdersTest OrdersIT OrdersSpec"),
        (pom("<skipITs>true</skipITs>", surefire="", failsafe=""), "OrdersTest"),
        (pom("<skipTests>true</skipTests>", surefire="", failsafe=""), "OrdersIT"),
        (
            pom("<skipITs>true</skipITs>", surefire="", failsafe="<skipITs>false</skipITs>"),
            "OrdersTest OrdersIT",
        ),
        (pom(surefire="<skipExec> TRUE </skipExec>", failsafe=""), "OrdersIT"),
        (pom(surefire="", failsafe="", goal="verify"), "OrdersTest"),
        (pom(surefire="<groups>smoke, slow</groups>"), ""),
        (pom("<excludedGroups>none()</excludedGroups>", surefire=""), ""),
    ],
)
def test_mavens_filters(project, running):
    names = ["OrdersTest", "OrdersIT", "OrdersSpec"]
    assert [
        name for name in names if is_run(project.selections, f"demo.{name}", "reads", ())
    ] == running.split()


@pytest.mark.parametrize(
    ("project", "arguments"),
    [
        (pom(), "-source 8 -target 8"),
        (pom("<maven.compiler.source>11</maven.compiler.source>"), "-source 11 -target 11"),
        (pom(compiler="<release>8</release><testRelease>17</testRelease>"), "--release 17"),
        (
            pom(compiler="<release>21</release><compilerArgs><arg>--enable-preview</arg></compilerArgs>"),
            "--release 21 --enable-preview",
        ),
    ],
)
def test_tests_are_compiled_at_the_level_that_maven_would_use(project, arguments):
    assert project.compiler_args == tuple(arguments.split())
