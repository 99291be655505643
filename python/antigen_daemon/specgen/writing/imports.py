"""The imports that a generated file needs, read off its text."""

import re

_HAMCREST = """allOf anyOf anything comparesEqualTo containsStringIgnoringCase describedAs empty emptyString
    equalTo everyItem greaterThan greaterThanOrEqualTo hasEntry hasItem hasKey hasSize hasValue instanceOf is
    lessThan lessThanOrEqualTo matchesPattern not notNullValue nullValue oneOf"""
_OWN = {
    "Json": "json array",
    "Shapes": """object field optional listOf mapOf either nullOr string number decimal integer bool
        length positive sameFields sameValue inOrder""",
    "Unique": "letters capitals digits uuid unusedNumber",
}
_CLASSES = (
    *(f"org.junit.jupiter.api.{each}" for each in ("Disabled", "DisplayName", "RepeatedTest", "Test")),
    *("io.restassured.http.ContentType", "java.math.BigDecimal", "org.hamcrest.Matcher"),
)
# By simple name. One that starts with a dot is in the suite's own package.
IMPORTS = {
    **{name: f"org.hamcrest.Matchers.{name}" for name in _HAMCREST.split()},
    **{name: f".{owner}.{name}" for owner, names in _OWN.items() for name in names.split()},
    **{name.rpartition(".")[2]: name for name in _CLASSES},
}
_NAME_OR_TEXT = re.compile(r'"(?:\\.|[^"\\])*"|/\*.*?\*/|(?<![\w.])([A-Z]\w*|[a-z]\w*(?=\())', re.DOTALL)


def imports_of(code: str, package: str) -> str:
    used = {IMPORTS[name] for name in _NAME_OR_TEXT.findall(code) if name in IMPORTS}
    qualified = sorted(package + name if name.startswith(".") else name for name in used)
    members = [f"import static {name};" for name in qualified if name.rpartition(".")[2][0].islower()]
    classes = [f"import {name};" for name in qualified if name.rpartition(".")[2][0].isupper()]
    return "\n\n".join("\n".join(group) for group in (members, classes) if group)
