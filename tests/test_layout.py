"""What import-linter cannot see: a surface that reaches through the workspace it was handed."""

import ast
from pathlib import Path

import openbrain

PACKAGE = Path(openbrain.__file__).parent


def reaches(source):
    """The lines that use something of a workspace's archive or wiki."""
    return [
        node.lineno
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute) and node.attr in ("archive", "wiki")
        if ast.unparse(node.value).endswith("workspace")
    ]


def test_no_surface_opens_the_archive_or_the_wiki():
    assert reaches("visit.workspace.wiki.git.head()\nworkspace.home.wiki") == [1]
    surfaces = (file for name in ("cli", "web", "mcp") for file in (PACKAGE / name).rglob("*.py"))
    found = {file: reaches(file.read_bytes()) for file in (*surfaces, PACKAGE / "brain.py")}
    assert {file: lines for file, lines in found.items() if lines} == {}
