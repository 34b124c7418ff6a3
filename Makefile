# Each target sets up what it needs in .venv. Pass options with ARGS, as in: make run ARGS="--port 9000"

PYTHON ?= $(shell for python in python3 python3.11 python3.12 python3.13 python3.14; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Each process has its own Postgres and Redis. JOBS=0 runs the tests in pytest's own process.
JOBS ?= 4
PYTEST := $(BIN)/python -m pytest --numprocesses $(JOBS)

.PHONY: run demo test test-slow test-all lint bench bench-peers chaos pictures constraints

run: .venv/.installed
	@$(BIN)/kingas serve $(ARGS)

demo: .venv/.installed
	@$(BIN)/kingas demo $(ARGS)

test: .venv/.installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: .venv/.installed-dev
	$(PYTEST) -m slow $(ARGS)

test-all: .venv/.installed-dev
	$(PYTEST) $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.installed-dev
	$(BIN)/python -m tests.bench $(ARGS)

bench-peers: .venv/.installed-dev
	$(BIN)/python -m tests.bench peers $(ARGS)

chaos: .venv/.installed-dev
	$(BIN)/python -m tests.system.chaos $(ARGS)

pictures: .venv/.installed-dev
	$(BIN)/python -m tests.pages.pictures

# Pins every dependency to the newest version that pyproject.toml allows.
constraints: .venv/.installed
	$(INSTALL) --upgrade pip
	$(INSTALL) --dry-run --ignore-installed --report .venv/report.json '.[dev]' hatchling
	$(BIN)/python deploy/pin.py <.venv/report.json >.venv/constraints.txt
	mv .venv/constraints.txt deploy/constraints.txt

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Kingas needs Python 3.11 or later: name it with PYTHON=..." >&2; exit 1; }
	@# Debian's Python comes without ensurepip, but often with a pip that can fill the environment.
	@$(PYTHON) -m venv .venv >/dev/null 2>&1 \
		|| { $(PYTHON) -m venv --without-pip .venv && $(PYTHON) -m pip --python $(BIN)/python install --quiet pip; } \
		|| { echo "Cannot make .venv with pip in it. On Debian or Ubuntu, install python3-venv." >&2; exit 1; }

.venv/.installed: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint deploy/constraints.txt --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml deploy/constraints.txt | $(BIN)/pip
	$(INSTALL) --constraint deploy/constraints.txt --editable '.[dev]'
	@touch $@ .venv/.installed
