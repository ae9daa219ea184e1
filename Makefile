BIN := .venv/bin
VERSION := $(shell cat .python-version)
IS_THAT_VERSION := -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] != "$(VERSION)")' 2>/dev/null

.PHONY: run test test-team lint bench new-venv

run: .venv/installed
	@$(BIN)/python manage.py up $(if $(PORT),--port $(PORT))

test: .venv/installed-dev
	$(BIN)/python -m pytest $(TESTS)

# What the database or broker can affect, again on PostgreSQL and Redis.
test-team: .venv/installed-dev
	$(BIN)/python -m benchmarks.servers $(BIN)/python -m pytest $(or $(TESTS),--ignore=tests/modeling)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.interfaces

new-venv:
	@for python in "$(PYTHON)" python$(VERSION) python3 "$$(uv python find --system $(VERSION) 2>/dev/null)"; do \
	  if "$$python" $(IS_THAT_VERSION); then exec "$$python" -m venv --clear .venv; fi; \
	done; \
	echo "Situate needs Python $(VERSION), and none was found. Install it from python.org, or with" >&2; \
	echo "'uv python install $(VERSION)' or 'pyenv install $(VERSION)', and run make again." >&2; \
	echo "If you have it already, name it: make run PYTHON=/path/to/python$(VERSION)" >&2; \
	exit 1

.venv/installed: requirements.txt $(shell $(BIN)/python $(IS_THAT_VERSION) && test -e $(BIN)/pip || echo new-venv)
	$(BIN)/python -m pip install --requirement requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install --requirement requirements-dev.txt
	touch $@
