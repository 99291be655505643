"""Which files count as test sources."""

import os

import pytest

from antigen_daemon.report import source_reader
from antigen_daemon.score.masking.source_index import build_source_index
from tests.support.runs import project_in, write_test_source

CODE = 'class A {\n  String name = "Blue chair";\n}\n'


def read_literals(root):
    return build_source_index(source_reader.read_source_files(project_in(root))).literals


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("src/test/java/build/A.java", CODE),
        ("services/orders/src/test/kotlin/A.kt", 'val name = "Blue chair"'),
        ("api/src/integrationTest/groovy/A.groovy", "def name = 'Blue chair'"),
        ("src/testFixtures/java/A.java", CODE),
        ("src/it/java/A.java", CODE),
        ("test/A.java", CODE),
        ("src/test/resources/a.json", '{"names":["Blue chair"]}'),
        ("src/test/resources/a.yml", "names:\n  - Blue chair\n"),
        ("src/test/resources/a.csv", "\ufeffBlue chair;7\r\n"),
        ("src/test/resources/a.tsv", "7\tBlue chair\n"),
        ("src/test/resources/a.properties", "name = Blue chair\r\n"),
        ("src/test/resources/a.xml", "<name>Blue chair</name>"),
        ("src/test/java/A.java", "\ufeff" + CODE.replace("\n", "\r\n")),
        ("src/test/java/A.java", ("// café, it's \"\n" + CODE).encode("latin-1")),
        ("src/test/java/A.java", "char quote = '\"'; " + CODE),
    ],
)
def test_literal_is_found(tmp_path, name, content):
    write_test_source(tmp_path, content, name)
    assert "Blue chair" in read_literals(tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        "src/main/java/A.java",
        "src/main/resources/a.yml",
        "build/src/test/java/A.java",
        "tests/target/surefire-reports/a.xml",
        "tests/antigen_result.json",
        "src/test/resources/.env",
        "antigen_result.json",
    ],
)
def test_other_files_are_not_test_sources(tmp_path, name):
    write_test_source(tmp_path, CODE, name)
    assert read_literals(tmp_path) == set()


def test_special_files_are_skipped(tmp_path):
    write_test_source(tmp_path, b'\0"Blue chair"', "src/test/resources/a.bin")
    os.mkfifo(tmp_path / "src/test/resources/pipe")
    (tmp_path / "src/test/resources/loop").symlink_to(tmp_path)
    (tmp_path / "src/test/resources/broken").symlink_to("missing")
    assert not any(read_literals(tmp_path))


def test_reading_stops_at_the_limits_and_prefers_test_code(tmp_path, monkeypatch):
    monkeypatch.setattr(source_reader, "MAX_FILE_BYTES", 2000)
    monkeypatch.setattr(source_reader, "MAX_TOTAL_BYTES", 2000)
    write_test_source(tmp_path, "resource", "a/src/test/resources/a.txt")
    write_test_source(tmp_path, "first" + " " * 2000 + "last", "b/src/test/java/A.java")
    assert read_literals(tmp_path) == {"first"}
