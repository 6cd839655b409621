import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_our_connectors_import_only_published_names():
    imported = {
        (node.module, alias.name)
        for file in (ROOT / "connectors").rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("openbrain.")
        for alias in node.names
    }
    assert ("openbrain.sources.http", "Service") in imported
    assert [pair for pair in imported if pair[1] not in import_module(pair[0]).__all__] == []


def test_importing_the_kit_loads_no_client_or_parser():
    code = "import sys, openbrain.sources; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"httpx", "lxml", "email.message", "yaml", "mcp"}.isdisjoint(loaded)
