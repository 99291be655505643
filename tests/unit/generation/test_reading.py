"""Java outlines, the tripwire, templates, requirement files and Claude's events."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antigen_daemon.generation.core.contracts.evidence import Use
from antigen_daemon.generation.core.dialogue.conventions import conventions
from antigen_daemon.generation.core.dialogue.template import fill_in
from antigen_daemon.generation.core.dialogue.transcript import Ending, read_reply, unexpected_powers
from antigen_daemon.generation.core.guard.environment import for_candidate, for_claude
from antigen_daemon.generation.core.guard.tripwire import tripped
from antigen_daemon.generation.core.jobs.requirements import parse_requirements
from antigen_daemon.generation.core.toolchain.source import outline, package_of
from antigen_daemon.java.literals import string_literal

SOURCE = '''\
/* package secret; */ package acme . api;
import java.util.List;
@Tag("secret") @ExtendWith({Secret.class})
public abstract class Base<T> extends Top {
  static final String KEY = "secret }", TEXT = """
      secret " \\""" }
      """;
  static int[] pins = {1234, 5678};
  static Runnable hook = () -> { secret(); };
  static { secret(); }
  // secret {
  protected T create(@Named(value = "secret") String name) { char c = '}'; return secret(); }
  record Order(int id) { Order { secret(); } }
}
'''


def test_an_outline_has_signatures_and_no_bodies_or_values():
    assert package_of(SOURCE) == "acme.api"
    assert outline(SOURCE)[2:] == [
        "@Tag @ExtendWith public abstract class Base<T> extends Top {",
        "  static final String KEY;",
        "  static int[] pins;",
        "  static Runnable hook;",
        "  protected T create(@Named String name);",
        "  record Order(int id) {",
        "    Order;",
        "  }",
        "}",
    ]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(st.sampled_from("\"\\/*{};\n'a")))
def test_no_literal_gets_into_an_outline(text):
    literal = string_literal(text)
    assert outline(f"class A {{ String a = {literal}; void b() {{ c({literal}); }} }}") == [
        "class A {",
        "  String a;",
        "  void b();",
        "}",
    ]


def test_conventions_leave_out_private_members_and_the_names_of_invariants():
    source = "class ATest { @Test void total_adds_up() {} @Test void reads() {} private void own() {} }"
    assert conventions({"ATest.java": source}, ["total_adds_up"]) == "class ATest {\n  @Test void reads();\n}"


@pytest.mark.parametrize(
    ("member", "trips"),
    [
        ("java.lang.ProcessBuilder#start", True),
        ("java.lang.Runtime#exec", True),
        ("java.io.FileReader#<init>", True),
        ("java.nio.file.Path#of", True),
        ("java.lang.Class#forName", True),
        ("io.restassured.module.jsv.JsonSchemaValidator#matchesJsonSchemaInClasspath", True),
        ("java.net.Socket#<init>", True),
        ("io.antigen.agent.Agent#premain", True),
        ("#find { 'ls'.execute() }", True),
        ("#https.proxyHost", True),
        ("org.springframework.jdbc.core.JdbcTemplate#update", True),
        ("org.springframework.web.reactive.function.client.WebClient#create", True),
        ("io.antigen.demo.ApiBase#<init>", False),
        ("java.lang.reflect.Method#getName", False),
        ("java.lang.System#getenv", False),
        ("java.io.PrintStream#println", False),
        ("java.lang.Class#desiredAssertionStatus", False),
        ("java.net.URI#create", False),
        ("generated.Order#getResource", False),
        ("#/files/{id}/execute", False),
    ],
)
def test_the_tripwire(member, trips):
    assert bool(tripped([Use("ATest.java", 3, *member.split("#"))])) is trips


def test_a_template_is_filled_in_once_and_other_braces_stay():
    values = {"{A}": "{B} \\1", "{B}": "b"}
    assert fill_in('{A} {B} {id} {"a": 1}', values) == '{B} \\1 b {id} {"a": 1}'


@pytest.mark.parametrize(
    "text",
    [
        "One\r\n\r\n[two] 2\r\n",
        "# Title\n- One\n2. [two] 2",
        '["One", "[two] 2"]',
        '{"requirements": ["One", " [two] 2", ""]}',
    ],
)
def test_requirement_files(text):
    assert parse_requirements(text) == ["One", "[two] 2"]


def test_children_get_only_the_variables_meant_for_them():
    environment = {
        "Path": "p",
        "TOKEN": "t",
        "OTHER": "o",
        "ANTHROPIC_API_KEY": "k",
        "CLAUDE_CODE_SIMPLE": "1",
    }
    assert for_candidate(environment, ["TOKEN"], "u") == {"Path": "p", "TOKEN": "t", "ANTIGEN_BASE_URL": "u"}
    assert for_claude(environment).keys() & environment.keys() == {"Path", "ANTHROPIC_API_KEY"}


def test_a_subscription_limit_stops_the_run_and_says_when_it_resets():
    events = [
        {"type": "rate_limit_event", "rate_limit_info": {"status": "rejected", "resetsAt": 86400}},
        {"type": "assistant", "error": "rate_limit"},
        {"type": "result", "subtype": "success", "is_error": True, "result": "Limit reached"},
    ]
    reply = read_reply(events, 1, "", timed_out=False)
    assert reply.ending is Ending.FATAL
    assert "resets at 1970-01-02 00:00 UTC" in reply.message


def test_tools_and_servers_that_were_not_asked_for_are_noticed():
    event = {"type": "system", "subtype": "init", "tools": ["Read", "Bash"], "mcp_servers": [{"name": "db"}]}
    assert unexpected_powers(event, ["Read"]) == ["Bash", "the MCP server db"]
