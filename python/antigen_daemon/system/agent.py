"""The agent's jar, which the build puts inside this package, and the options of a JVM that it runs in."""

from pathlib import Path

AGENT_JAR = Path(__file__).parents[1] / "gen" / "antigen-agent.jar"

JIT_OPTIONS = (
    # Only HotSpot knows the options below.
    "-XX:+IgnoreUnrecognizedVMOptions",
    # Otherwise an exception that replays keep causing loses its message and its line.
    "-XX:-OmitStackTraceInFastThrow",
    # Replays run much code a few thousand times each. By default the JIT would get to it too late,
    # and spend the whole run inlining it.
    "-XX:FreqInlineSize=40",
    "-XX:MaxInlineLevel=4",
    "-XX:Tier4InvocationThreshold=1500",
    "-XX:Tier4MinInvocationThreshold=300",
    "-XX:Tier4CompileThreshold=5000",
)
