# Each target makes its own environment in .venv. ARGS passes options on: make demo ARGS="--port 9000".
PYTHON ?= python3
AEGRA_PYTHON ?= $(PYTHON)
DATABASE ?= sqlite
BIN := .venv/bin
export OPENBLAS_NUM_THREADS ?= 1
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
LINKS := $(addprefix frontdesk/,api checkpoints graph mcp_servers nodes)

.PHONY: demo install reference-servers studio test lint eval chaos bench

demo: .venv/.product
	$(BIN)/frontdesk serve --demo $(ARGS)

install: .venv/.extras

# Real third-party MCP servers for the tests. They need Node, and a newer `mcp` package than ours.
reference-servers: .venv/reference/.installed

studio: .venv/.extras
	$(BIN)/langgraph dev $(ARGS)

# The encoder is fetched and trained first, so that the workers do not each wait for it or do it again.
test: .venv/.extras
	@$(BIN)/python -c 'from frontdesk.domain.business import Business; from frontdesk.service.readers import embedded; embedded(Business()).load()'
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup --database $(DATABASE) $(ARGS)

lint: .venv/.extras .venv/eslint/.installed | $(LINKS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	.venv/eslint/node_modules/.bin/eslint --max-warnings 0 .

# DATA names a folder of public evaluation sets. Without it, only the project's own cases are scored.
eval: .venv/.product
	$(BIN)/python -m evals $(if $(DATA),"$(DATA)") $(ARGS)

chaos: .venv/.extras
	$(BIN)/python -m tests.chaos $(ARGS)

bench: .venv/.extras .venv/peers/.installed .venv/aegra/.installed
	$(BIN)/python -m benchmarks.service $(ARGS)

# mypy, import-linter and editors read the disk, not the mapping in pyproject.toml.
$(LINKS):
	ln -s ../$(@F) $@

.venv/peers/.installed: benchmarks/peers/requirements.txt | $(BIN)/python
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --requirement $<
	@touch $@

.venv/aegra/.installed: benchmarks/peers/aegra.txt
	@$(AEGRA_PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12) and "Aegra needs Python 3.12 or newer. Name one: make bench AEGRA_PYTHON=python3.13")'
	$(AEGRA_PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

.venv/eslint/.installed: Makefile | $(BIN)/python
	npm install --prefix $(@D) --no-audit --no-fund --no-package-lock --loglevel error \
		eslint@10.17.0 @eslint/js@10.0.1 globals@17.15.1
	@touch $@

.venv/reference/.installed: | $(BIN)/python
	npm install --prefix .venv/reference --no-audit --no-fund --no-package-lock \
		@modelcontextprotocol/server-filesystem@2026.8.31 @modelcontextprotocol/server-everything@2026.8.31 \
		@modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/conformance@0.1.13 axe-core@4.14.1 \
		@ag-ui/client@1.0.5 \
		@langchain/langgraph-sdk@1.17.0 @langchain/core@1.5.1 react@19.3.1 react-dom@19.3.1 esbuild@0.28.2
	$(BIN)/python -m venv .venv/reference/python
	.venv/reference/python/bin/pip install --quiet --disable-pip-version-check \
		mcp-server-fetch==2026.10.24 mcp-server-git==2026.10.19
	@touch $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Frontdesk needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Frontdesk into .venv. This takes a minute or two, once."
	@$(PIP) --editable .
	@touch $@

.venv/.extras: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Frontdesk with its development and Studio extras into .venv."
	@$(PIP) --editable '.[dev,studio,voice]'
	@touch $@ .venv/.product
