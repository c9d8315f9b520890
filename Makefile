PYTHON ?= python3
BIN := .venv/bin
CACHE ?= .cache/refit
DEMO := $(BIN)/whosehand --db demo/whosehand.db

.PHONY: demo test lint docs refit

demo: .venv/installed
	mkdir -p demo
	$(DEMO) verify examples/case/letter.txt examples/case/known --report demo/case.html
	$(DEMO) explore examples/case/others --report demo/corpus.html
	$(DEMO) ingest pan examples/pan --name letters
	$(DEMO) run letters --method vebav --name vebav > /dev/null
	$(DEMO) run letters --method gi --name gi > /dev/null
	$(DEMO) run letters --name fusion > /dev/null
	$(DEMO) evaluate vebav gi fusion

test: .venv/installed-dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	export WHOSEHAND_DB="$$(mktemp -d)/check.db" && $(BIN)/alembic upgrade head && $(BIN)/alembic check

docs: .venv/installed
	$(BIN)/python docs/generate.py > docs/commands.md

# Each step reads the files that those before it wrote. docs/refitting.md says what CORPORA holds.
refit: .venv/installed
	test -d "$(CORPORA)/authors"
	$(BIN)/python -m pip install --quiet --editable '.[refit]'
	$(BIN)/python benchmarks/word_lists_refit.py "$(CORPORA)"
	$(BIN)/python benchmarks/learning.py "$(CORPORA)" --cache "$(CACHE)"
	$(BIN)/python benchmarks/calibration_refit.py "$(CORPORA)" --cache "$(CACHE)"
	$(BIN)/python benchmarks/background_refit.py "$(CORPORA)"
	$(BIN)/python benchmarks/fusion_refit.py "$(CORPORA)"
	$(BIN)/python benchmarks/manifest.py "$(CORPORA)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
