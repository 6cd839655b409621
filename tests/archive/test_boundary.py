"""The archive's SQL stays in `archive/`. Import-linter holds the other half: who may connect."""

import ast
import re
from pathlib import Path

import openbrain

SOURCE = Path(openbrain.__file__).parent
OWN_DATABASES = {"search/index.py", "search/sql.py"}
SQL = re.compile(r"\b(SELECT\b.+\bFROM|INSERT\b.*\bINTO|REPLACE INTO|DELETE FROM|PRAGMA)\s", re.S)


def breaches(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Constant) and SQL.search(str(node.value)):
            yield node.value
        if isinstance(node, ast.Attribute) and node.attr == "_db":
            yield ast.unparse(node)


def test_the_check_sees_sql_and_a_reach_for_the_connection():
    assert len(list(breaches('archive.items._db.value("SELECT 1 FROM items")'))) == 2


def test_no_other_folder_writes_sql_or_reaches_for_the_connection():
    names = {file.relative_to(SOURCE).as_posix() for file in SOURCE.rglob("*.py")}
    others = {name for name in names - OWN_DATABASES if not name.startswith("archive/")}
    found = {name: list(breaches((SOURCE / name).read_text(encoding="utf-8"))) for name in others}
    assert {name: sql for name, sql in found.items() if sql} == {}
