PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
FOR_SITE := .venv/.for-the-site
READY := .venv/.installed
ESLINT := tests/npm/node_modules/.bin/eslint

.PHONY: serve book lab test lint refresh bench pins

serve: $(FOR_SITE)
	$(BIN)/horsesense serve --port $(PORT)

book: $(FOR_SITE)
	$(BIN)/horsesense build

# It has the whole project, so that a chapter's links reach the manual.
lab: $(READY)
	$(BIN)/jupyter lab --ip 127.0.0.1 --allow-root --LabApp.default_url=/lab/tree/notebooks

test: $(READY)
	$(BIN)/pytest --nbval --nbval-current-env -n 2 --dist loadgroup --no-loadscope-reorder \
		$(if $(ALL),,-m "not exhaustive")

lint: $(READY) $(ESLINT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(ESLINT) --config tests/npm/eslint.config.js lib book

refresh: $(READY)
	$(BIN)/python tests/refresh.py

bench: $(READY)
	$(BIN)/python -m pip install --quiet -e ".[bench]"
	$(BIN)/python tests/benchmarks/run.py

pins: $(READY)
	tail -n +4 requirements.txt > .venv/pins.txt
	$(BIN)/uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 \
		--python $(BIN)/python --extra dev --no-annotate --no-header \
		pyproject.toml -o .venv/pins.txt $(UPGRADE)
	$(BIN)/python tests/wheels.py .venv/pins.txt
	head -n 3 requirements.txt | cat - .venv/pins.txt > requirements.new
	mv requirements.new requirements.txt

$(ESLINT): tests/npm/package-lock.json
	npm ci --prefix tests/npm --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@

# The site needs only the package, so JupyterLab and the test tools wait until they are asked for.
$(FOR_SITE): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) and print("The pins are ready-built for Python 3.11 to 3.14, so this one may need a C++ compiler and some minutes. To avoid that: press Ctrl+C, delete .venv, and add PYTHON=python3.14")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	tail -n +4 requirements.txt > .venv/pins.txt
	$(BIN)/python -m pip install --quiet --no-compile --constraint .venv/pins.txt -e .
	$(BIN)/python -m compileall -qq -j 0 .venv/lib || true  # as pip would, but on every core
	touch $@

$(READY): $(FOR_SITE)
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
