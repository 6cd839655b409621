"""The table of kinds."""

import importlib.util
from enum import StrEnum

import pytest

from openbrain.search.sql import VIEWS
from openbrain.wiki import entries, kinds


def test_a_kind_without_a_row_stops_the_program(monkeypatch):
    letters = {kind.name: kind.value for kind in entries.Kind} | {"WISH": "z"}
    monkeypatch.setattr(entries, "Kind", StrEnum("Kind", letters))
    spec = importlib.util.spec_from_file_location("fresh_kinds", kinds.__file__)
    with pytest.raises(LookupError, match="WISH has none"):
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


def test_every_view_that_a_kind_names_exists():
    assert {rules.view for rules in kinds.KINDS.values()} - {None} == set(VIEWS)
