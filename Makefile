PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
# A process for each core. A file's tests stay together, since they share servers and trained models.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile

.PHONY: run test test-all setup lint wheels check-wheel messages lock

run: $(INSTALLED)
	$(BIN)/youin serve --demo $(ARGS)

# The library, the app on SQLite, and the browser.
test: $(INSTALLED)
	$(PYTEST) --ignore tests/crashes --ignore tests/limits

# The same, then crashes and limits, and then whatever uses a database once more, on PostgreSQL and Redis.
test-all: test
	$(PYTEST) tests/crashes tests/limits
	tests/with-servers $(PYTEST) tests/annotator tests/browser tests/installation \
		tests/limits/test_fuzzing.py tests/limits/test_awkward_values.py --ignore tests/annotator/commands

setup: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Youin needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements.lock
	$(BIN)/pip install --no-deps --editable .
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/djlint templates --check --lint
	$(BIN)/mypy

# Youin's wheel and one for each thing that it needs: all that a closed network has to be given.
wheels: $(INSTALLED)
	rm -rf dist
	$(BIN)/pip wheel --quiet --constraint requirements.lock --wheel-dir dist .

check-wheel: wheels
	$(BIN)/python -m tests.installation.check_install --no-index --find-links dist youin

# Needs GNU gettext. Run it, translate what is new in the .po file, and run it again.
messages: $(INSTALLED)
	$(BIN)/python manage.py makemessages --locale ja --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore benchmarks --ignore build --ignore 'annotator/commands/*'
	msgfmt --check-format --output-file annotator/locale/ja/LC_MESSAGES/django.mo annotator/locale/ja/LC_MESSAGES/django.po

lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	build/lock/bin/pip install torch==2.13.0 --editable '.[dev]'
	build/lock/bin/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
