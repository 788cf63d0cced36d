PYTHON ?= python3
# TORCH=cuda takes PyPI's build of torch, for a GPU. TORCH_INDEX is where else to look for the CPU build, if anywhere.
TORCH ?= cpu
TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
BIN := .venv/bin
PIP := $(BIN)/pip
RUNNABLE := .venv/runnable
INSTALLED := .venv/installed
PINNED_TORCH := $(shell grep '^torch==' requirements.lock)
CPU_TORCH := TORCH=$(TORCH) TORCH_INDEX=$(TORCH_INDEX) scripts/cpu-torch $(PINNED_TORCH)
# A process for each core. A file's tests stay together, since they share servers and trained models.
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadfile
SERVER_TESTS := $(addprefix tests/installation/test_,clients.py serving.py tls.py)

.PHONY: run install test test-all setup lint wheels check-wheel messages lock

run: $(RUNNABLE)
	$(BIN)/youin serve --demo $(ARGS)

# The library, the app on SQLite, and the browser.
test: $(INSTALLED)
	$(PYTEST) $(addprefix --ignore ,tests/crashes tests/limits $(SERVER_TESTS))

# The same, then crashes, limits and the web server, and then whatever uses a database once more, on PostgreSQL and Redis.
test-all: test
	$(PYTEST) tests/crashes tests/limits $(SERVER_TESTS)
	tests/with-servers $(PYTEST) tests/annotator tests/browser tests/installation \
		tests/limits/test_fuzzing.py tests/limits/test_awkward_values.py \
		$(addprefix --ignore ,tests/annotator/commands tests/installation/test_cpu_torch.py $(SERVER_TESTS)) \
		--ignore tests/browser/test_every_page.py

# Only what running needs.
install: $(RUNNABLE)

# The development tools too.
setup: $(INSTALLED)

$(RUNNABLE): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Youin needs Python 3.11 to 3.14: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(PIP) freeze | grep -q '^$(PINNED_TORCH)' || $(CPU_TORCH) $(PIP) install
	$(PIP) install --constraint requirements.lock --editable .
	touch $@

$(INSTALLED): $(RUNNABLE)
	$(PIP) install --constraint requirements.lock --editable '.[dev]'
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/djlint templates --check --lint
	$(BIN)/mypy

# Youin's wheel and one for each thing that it needs: all that a closed network has to be given.
wheels: $(RUNNABLE)
	rm -rf dist && mkdir dist
	$(CPU_TORCH) $(PIP) download --dest dist
	$(PIP) wheel --quiet --constraint requirements.lock --find-links dist --wheel-dir dist .

check-wheel: $(INSTALLED) wheels
	$(BIN)/python -m tests.installation.check_install --no-index --find-links dist youin

# Needs GNU gettext. Run it, translate what is new in the .po file, and run it again.
messages: $(INSTALLED)
	$(BIN)/python manage.py makemessages --locale ja --no-location --no-obsolete --no-wrap \
		--ignore tests --ignore benchmarks --ignore build --ignore 'annotator/commands/*'
	msgfmt --check-format --output-file annotator/locale/ja/LC_MESSAGES/django.mo annotator/locale/ja/LC_MESSAGES/django.po

lock:
	rm -rf build/lock && $(PYTHON) -m venv build/lock
	$(CPU_TORCH) build/lock/bin/pip install
	build/lock/bin/pip install $(PINNED_TORCH) --editable '.[dev]'
	build/lock/bin/pip freeze --exclude-editable | sed 's/+cpu$$//' > requirements.lock
