# Each target makes its own environment in .venv. ARGS passes options on: make demo ARGS="--port 9000".
PYTHON ?= python3
DATABASE ?= sqlite
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo install studio test lint eval chaos

demo: .venv/.product
	$(BIN)/frontdesk serve --demo $(ARGS)

install: .venv/.extras

studio: .venv/.extras
	$(BIN)/langgraph dev $(ARGS)

test: .venv/.extras
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --database $(DATABASE) $(ARGS)

lint: .venv/.extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA names a folder of public evaluation sets. Without it, only the project's own cases are scored.
eval: .venv/.product
	$(BIN)/python -m evals $(if $(DATA),"$(DATA)") $(ARGS)

chaos: .venv/.extras
	$(BIN)/python -m tests.chaos $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Frontdesk needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Frontdesk into .venv. This takes a minute or two, once."
	@$(PIP) --editable .
	@touch $@

.venv/.extras: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Frontdesk with its development and Studio extras into .venv."
	@$(PIP) --editable '.[dev,studio]'
	@touch $@ .venv/.product
