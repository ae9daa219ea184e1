PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-team lint bench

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

.venv/installed: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --requirement requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/python -m pip install --requirement requirements-dev.txt
	touch $@
