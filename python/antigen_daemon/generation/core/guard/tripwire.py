"""What a candidate may not use. This catches a writer that strays; it is no sandbox."""

import re
from collections.abc import Iterable, Mapping

from antigen_daemon.generation.core.contracts.evidence import Use

# Not all of io.antigen: tests written for the earlier Antigen may live there.
_ANTIGEN = r"\bio\.antigen\.(agent|protocol|shaded)\b"
# Each pattern is matched against the start of "package.Class#member".
_MEMBERS = {
    "processes": (
        r"java\.lang\.(Process|ProcessBuilder|ProcessHandle)[#$]",
        r"java\.lang\.Runtime#(exec|exit|halt|load|addShutdownHook)",
        r"java\.lang\.System#(exit|load|setOut|setErr|setSecurityManager)",
        r"java\.lang\.management\.|java\.awt\.Desktop",
    ),
    "files": (
        r"java\.io\.(File\w*|RandomAccessFile|PrintWriter|PrintStream)#<init>",
        r"java\.io\.(File|FileDescriptor)#|java\.nio\.file\.|java\.util\.(zip\.ZipFile|jar\.|prefs\.)",
        r"java\.util\.logging\.FileHandler|org\.apache\.commons\.io\.File",
        r"org\.assertj\.core\.(util\.(Files|URLs)#|api\.\w+#(contentOf|linesOf))",
        r"org\.junit\.jupiter\.params\.provider\.CsvFileSource",
    ),
    "class-path resources": (
        r"java\.lang\.(Class|Module)#getResource|io\.restassured\.[\w.]+#\w+InClasspath$",
        r"java\.lang\.ClassLoader#|java\.util\.(ResourceBundle|ServiceLoader)#",
        r"org\.springframework\.core\.io\.|com\.google\.common\.io\.Resources#",
    ),
    "reflection or scripts": (
        r"java\.lang\.Class#(forName|get(Declared)?(Method|Field|Constructor)|getProtectionDomain)",
        r"java\.lang\.(invoke\.|StackWalker)|java\.lang\.reflect\.(Method|Field|Constructor|Proxy)#(?!getName$)",
        r"javax\.(script|tools)\.|groovy\.|org\.(codehaus|apache)\.groovy\.|sun\.|jdk\.",
        r"org\.junit\.platform\.(launcher|commons\.(support|util)\.Reflection)",
    ),
    "connections of its own": (
        r"java\.net\.\w*(Socket|URLConnection|URLClassLoader)#|java\.net\.URL#(open|getContent)",
        r"java\.nio\.channels\.|javax\.net\.(ssl\.SSL)?SocketFactory#|java\.net\.http\.WebSocket",
        r"java\.sql\.DriverManager#|javax\.(sql|naming)\.|io\.restassured\.[\w.]+#(proxy|setProxy)$",
        r"java\.net\.Proxy(Selector)?#|org\.apache\.hc\.client5\.http\.(impl\.)?async\.",
        # Clients whose traffic the agent cannot see.
        r"(io|reactor)\.netty\.|io\.(vertx|grpc|lettuce)\.|org\.(eclipse\.jetty|asynchttpclient|testcontainers)\.",
        r"org\.springframework\.(jdbc|data|web\.reactive|test\.web\.reactive)\.|ja(karta|vax)\.persistence\.",
        r"com\.(mongodb|zaxxer|rabbitmq)\.|redis\.clients\.|org\.apache\.kafka\.|software\.amazon\.awssdk\.",
    ),
    "Antigen's classes": (_ANTIGEN,),
}
# GPath expressions are Groovy, so a string can do what code can.
_STRINGS = {
    "processes": (r"['\"\]]\.execute\(\)|\bProcessBuilder\b|\bRuntime\.getRuntime\b",),
    "files": (r"\bnew (java\.io\.)?File\w*\(|\bjava\.nio\.file\b",),
    "class-path resources": (r"\bgetResource(AsStream)?\(|\bclasspath\*?:|\bantigen/simulation\b",),
    "Antigen's classes": (_ANTIGEN,),
    "connections of its own": (
        r"\b(https?\.p|socksP)roxyHost\b|\bnew (java\.net\.)?(URL|Socket)\(|\.toURL\(",
    ),
}


def _compiled(rules: Mapping[str, tuple[str, ...]]) -> dict[str, re.Pattern[str]]:
    return {kind: re.compile("|".join(patterns)) for kind, patterns in rules.items()}


_MEMBER_RULES, _STRING_RULES = _compiled(_MEMBERS), _compiled(_STRINGS)


def tripped(uses: Iterable[Use]) -> list[str]:
    """One line for each kind of forbidden thing in each file."""
    found: dict[tuple[str, str], str] = {}
    for use in uses:
        member = f"{use.owner}#{use.name}"
        for kind, rule in (_MEMBER_RULES if use.owner else _STRING_RULES).items():
            if match := rule.match(member) if use.owner else rule.search(use.name):
                what = member.removesuffix("#").replace("#", ".") if use.owner else f'"{match[0]}"'
                place = f"{use.file}:{use.line}" if use.line else use.file
                found.setdefault((use.file, kind), f"{place}: a generated test may not use {kind}: {what}")
    return list(found.values())
