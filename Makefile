PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
READY := .venv/.installed
ESLINT := tests/npm/node_modules/.bin/eslint

.PHONY: serve book lab test lint refresh bench pins

serve: $(READY)
	$(BIN)/horsesense serve --port $(PORT)

book: $(READY)
	$(BIN)/horsesense build

lab: $(READY)
	$(BIN)/jupyter lab --ip 127.0.0.1 --allow-root notebooks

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
	$(BIN)/python -m pip install --quiet uv
	head -n 3 requirements.txt > requirements.new
	tail -n +4 requirements.txt > .venv/pins.txt
	$(BIN)/uv pip compile --quiet --universal --fork-strategy fewest --python-version 3.11 \
		--extra dev --no-annotate --no-header pyproject.toml -o .venv/pins.txt $(UPGRADE)
	cat .venv/pins.txt >> requirements.new
	mv requirements.new requirements.txt

$(ESLINT): tests/npm/package-lock.json
	npm ci --prefix tests/npm --ignore-scripts --no-audit --no-fund --loglevel error
	touch $@

$(READY): requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/python -m pip install --quiet --only-binary :all: $$(grep -o '^numpy==[^ ]*' requirements.txt) 2>/dev/null || \
		echo "No ready-built NumPy was found for this Python, so it will be compiled. That takes minutes and a C++ compiler. To avoid it: press Ctrl+C, delete .venv, and add PYTHON=python3.13"
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@
