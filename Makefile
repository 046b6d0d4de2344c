# Every target makes .venv itself, with the versions in requirements.lock.

PYTHON ?= python3
BIN := .venv/bin
RELEASE := b3d07f7
RELEASED ?= .venv/released/bin/chalkcheck
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable
# As pip does for a wheel. Where Python may not write bytecode, every start would compile the source again.
COMPILE := $(BIN)/python -m compileall -q checks theorems

.PHONY: verify quick test lowest lint bench install lock

verify: .venv/has-chalkcheck
	$(BIN)/chalkcheck verify $(ARGS)

quick: .venv/has-dev
	$(BIN)/pytest --numprocesses auto --sample 100 tests/formula tests/source tests/kernel tests/cases/test_cases.py $(ARGS)

test: .venv/has-dev
	$(BIN)/pytest --numprocesses auto $(ARGS)

# The tests, with the oldest version of each dependency that pyproject.toml allows. Needs uv.
lowest:
	uv venv --quiet --clear --python $(PYTHON) .venv-lowest
	uv pip install --quiet --python .venv-lowest --resolution lowest-direct --editable '.[cvc5]'
	uv pip install --quiet --python .venv-lowest --editable '.[dev]'
	.venv-lowest/bin/pytest --numprocesses auto $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict checks theorems

bench: .venv/has-dev .venv/has-bench $(RELEASED)
	PYTHONPATH=tests $(BIN)/python -m bench --released $(RELEASED) $(ARGS)

# The last release, from this clone's history, with its own dependencies.
.venv/released/bin/chalkcheck: | $(BIN)/python
	$(PYTHON) -m venv .venv/released
	git archive --prefix=source/ $(RELEASE) | tar -x -C .venv/released
	.venv/released/bin/pip install --quiet --constraint .venv/released/source/requirements.lock .venv/released/source

install: .venv/has-chalkcheck

# After a change to the dependencies. Needs uv; ARGS=--upgrade takes the newest versions.
lock:
	uv pip compile --quiet --universal --all-extras --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("chalkcheck needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-chalkcheck: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	$(COMPILE)
	@touch $@

# .venv/has-dev and .venv/has-bench: the extras of those names.
.venv/has-%: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[$*]'
	$(COMPILE)
	@touch $@ .venv/has-chalkcheck
