"""What an effective POM says of compiling and running tests."""

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from antigen_daemon.generation.core.toolchain.selection import Selection

_DEFAULT_INCLUDES = {
    "surefire": ("Test*", "*Test", "*Tests", "*TestCase"),
    "failsafe": ("IT*", "*IT", "*ITCase"),
}
# Settings that turn a plugin off, each with the property that stands in for it.
_SKIP_ALL = {"skip": "maven.test.skip", "skipExec": "maven.test.skip.exec"}
_SKIPS: dict[str, dict[str, str | None]] = {
    "surefire": {**_SKIP_ALL, "skipTests": "skipTests"},
    # Since 3.6 the property skipTests leaves Failsafe on. Before, it turned off Surefire as well.
    "failsafe": {**_SKIP_ALL, "skipTests": None, "skipITs": "skipITs"},
}
_DEFAULT_EXECUTIONS = {"compiler": "default-testCompile", "surefire": "default-test"}
# That of the compiler plugin, whatever the JDK.
_DEFAULT_LEVEL = "8"


class Pom:
    def __init__(self, content: bytes) -> None:
        self._root = etree.fromstring(content)
        for element in self._root.iter(etree.Element):
            element.tag = etree.QName(element).localname

    def text(self, path: str) -> str:
        return (self._root.findtext(path) or "").strip()

    @property
    def compiler_args(self) -> tuple[str, ...]:
        def first(*names: str) -> str:
            values = (self._setting("compiler", name, f"maven.compiler.{name}") for name in names)
            return next(filter(None, values), "")

        source = first("testSource", "source") or _DEFAULT_LEVEL
        release = first("testRelease", "release")
        level = ("--release", release) if release else ("-source", source, "-target", source)
        own = [each.text for each in self._elements("compiler", "compilerArgs/*")]
        preview = "--enable-preview" in own or first("enablePreview") == "true"
        return (*level, "--enable-preview") if preview else level

    @property
    def jvm_args(self) -> tuple[str, ...]:
        # What Surefire fills in late, such as JaCoCo's @{argLine}, has no value here.
        line = re.sub(r"[@$]\{[^}]*\}", "", self._setting("surefire", "argLine", "argLine"))
        return tuple(shlex.split(line.replace("\\", "\\\\")))

    @property
    def system_properties(self) -> dict[str, str]:
        given = self._elements("surefire", "systemPropertyVariables/*")
        return {str(each.tag): each.text or "" for each in given if isinstance(each.tag, str)}

    @property
    def selections(self) -> tuple[Selection, ...]:
        found = (
            self._selection(plugin, each)
            for plugin in _DEFAULT_INCLUDES
            for each in self._root.iterfind(f"{_plugin(plugin)}/executions/execution")
            if not self._is_off(plugin, each)
        )
        return tuple(dict.fromkeys(found))

    def _selection(self, plugin: str, execution: etree._Element) -> Selection:
        def own(name: str) -> list[str]:
            return self._listed(execution, name, f"{plugin}.{name}")

        only = self._listed(execution, "test", "test" if plugin == "surefire" else "it.test")
        includes = only or own("includes") or _DEFAULT_INCLUDES[plugin]
        wanted = [each for each in includes if not each.startswith("!")]
        unwanted = [*([] if only else own("excludes")), *(each[1:] for each in includes if each[0] == "!")]
        # A file of patterns, or a pattern that is more than a glob, is given the benefit of the doubt.
        known = all(map(_is_glob, wanted)) and (only or not own("includesFile"))
        return Selection(
            f"maven-{plugin}-plugin",
            includes=tuple(_class_files(wanted)) if known else (),
            excludes=tuple(_class_files(filter(_is_glob, unwanted))),
            include_tags=tuple(self._listed(execution, "groups", "groups")),
            exclude_tags=tuple(self._listed(execution, "excludedGroups", "excludedGroups")),
        )

    def _is_off(self, plugin: str, execution: etree._Element) -> bool:
        skips = [each.lower() for skip in _SKIPS[plugin].items() for each in self._listed(execution, *skip)]
        goals = {each.text for each in execution.iterfind("goals/goal")}
        return "true" in skips or execution.findtext("phase") == "none" or goals == {"verify"}

    def _listed(self, execution: etree._Element, name: str, property_name: str | None) -> list[str]:
        """A list may be elements, text with commas, or both."""
        texts: Any = execution.xpath(f"configuration/{name}//text()[normalize-space()]")
        fallback = self.text(f"properties/{property_name}") if property_name else ""
        pieces = (",".join(texts) or fallback).split(",")
        # Maven reads a lone property that is not set as no value.
        return [piece for piece in map(str.strip, pieces) if not re.fullmatch(r"(\$\{[^}]*\})?", piece)]

    def _elements(self, plugin: str, path: str) -> list[etree._Element]:
        """In an effective POM, an execution has the plugin's settings merged into its own."""
        execution = f"{_plugin(plugin)}/executions/execution[id='{_DEFAULT_EXECUTIONS[plugin]}']"
        found = (self._root.findall(f"{each}/configuration/{path}") for each in (execution, _plugin(plugin)))
        return next(filter(None, found), [])

    def _setting(self, plugin: str, name: str, property_name: str) -> str:
        given = "".join(each.text or "" for each in self._elements(plugin, name)).strip()
        return given or self.text(f"properties/{property_name}")


def _plugin(name: str) -> str:
    return f"build/plugins/plugin[artifactId='maven-{name}-plugin']"


def _is_glob(pattern: str) -> bool:
    return not re.search(r"[%#]|\$\{", pattern)


def _class_files(patterns: Iterable[str]) -> Iterator[str]:
    """Surefire's may leave out the leading folders and the extension, and spell a package with dots."""
    for pattern in patterns:
        path = re.sub(r"^(\*\*)?/|\.(java|class)$|(?<=[\w*])\.\*$", "", pattern).replace(".", "/")
        yield f"**/{path}" if path.endswith("**") else f"**/{path}.class"
