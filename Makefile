PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: run test setup lint wheels check-wheel messages lock

run: $(INSTALLED)
	$(BIN)/youin serve --demo $(ARGS)

# tests/crashes and tests/limits start servers of their own, so the second run leaves them out.
test: $(INSTALLED)
	$(BIN)/pytest
	tests/with-servers $(BIN)/pytest tests/app tests/browser tests/installation \
		tests/limits/test_fuzzing.py tests/limits/test_awkward_values.py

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
