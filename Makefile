# Needs only Python 3.11 or later and make: the targets build their own environments.
PYTHON ?= $(if $(filter Windows_NT,$(OS)),python,python3)
HOST ?= 127.0.0.1
PORT ?= 8000
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)

.PHONY: run test lint wheel-check bench calibrate soak docs pins

run: .venv/.installed
	$(BIN)/tacostat serve --host $(HOST) --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-check: .venv/.installed-dev
	$(BIN)/python -m scripts.check_wheel $(ARGS)

bench: .venv/.installed-dev .venv-peers/.installed .venv-saes/.installed .venv-anytime/.installed
	$(BIN)/python -m bench $(ARGS)

calibrate: .venv/.installed
	$(BIN)/python -m scripts.calibrate $(ARGS)
	$(BIN)/python -m scripts.calibrate_claims
	$(BIN)/python -m scripts.calibrate_spreads
	$(BIN)/python -m scripts.calibrate_intervals

soak: .venv/.installed-dev
	$(BIN)/python -m scripts.soak $(ARGS)

docs: .venv/.installed
	$(BIN)/python -m scripts.write_reference
	$(BIN)/python -m scripts.write_keywords
	$(BIN)/python -m scripts.tests_reference

# Needs uv.
PIN := uv pip compile -q --universal --python-version 3.11 --generate-hashes --no-header
pins:
	$(PIN) pyproject.toml -o requirements.txt
	$(PIN) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --require-hashes -r requirements.txt
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/.installed-dev: requirements-dev.txt .venv/.installed
	$(BIN)/pip install -q --require-hashes -r requirements-dev.txt
	touch $@

.venv-%/.installed: bench/requirements-%.txt
	$(PYTHON) -m venv .venv-$*
	.venv-$*/$(SCRIPTS)/pip install -q -r $<
	touch $@
