BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Google's client describes some 600 services in 100 MB. We call two.
TRIM := find .venv/lib -path '*/googleapiclient/discovery_cache/documents/*.json' \
	! -name gmail.v1.json ! -name calendar.v3.json -delete

.PHONY: demo test check

demo: .venv/installed
	@$(BIN)/openbrain demo

test: .venv/installed-dev
	$(BIN)/pytest -n auto

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	scripts/check-wheels

$(BIN)/pip:
	@scripts/make-venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two."
	@$(PIP) --editable .
	@$(TRIM)
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable '.[dev]'
	@$(TRIM)
	@touch $@ .venv/installed
