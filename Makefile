PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary -c constraints.txt -e

# Stored bytecode saves every process a second or two.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test lint

demo: install
	$(BIN)/termloom demo --port $(PORT)

install: .venv/product.stamp

test: .venv/test.stamp
	PYTHONWARNDEFAULTENCODING=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: .venv/test.stamp .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15) and "Termloom needs Python 3.11 to 3.14: try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/product.stamp: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing Termloom into .venv. This happens once, and takes a minute or two."
	$(INSTALL) .
	@touch $@

.venv/%.stamp: .venv/product.stamp
	$(INSTALL) '.[$*]'
	@touch $@
