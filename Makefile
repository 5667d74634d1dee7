PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Tests often wait, so one worker more than there are cores.
PARALLEL := -n $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 8))') --dist worksteal

.PHONY: demo test test-postgres test-installed lint bench drill train pin

demo: $(INSTALLED)
	@$(BIN)/ivr demo

test: $(INSTALLED)
	$(BIN)/pytest -q $(PARALLEL)

test-postgres: $(INSTALLED)
	$(BIN)/pytest -q $(PARALLEL) --postgres -m database

# The demo and the Procfile, from a wheel in an environment of its own. FROM may name another source.
FROM ?= dist/*.whl
test-installed: $(INSTALLED)
	rm -rf dist && $(BIN)/pip wheel -q --no-deps --wheel-dir dist .
	$(PYTHON) -m venv --clear build/installed
	build/installed/bin/pip install -q $(FROM)
	INSTALLED_IVR=$(CURDIR)/build/installed/bin/ivr $(BIN)/pytest -q \
		tests/browser/test_demo.py tests/cli/test_commands.py -k "first_slot_is_taken or after_hours_is_in_the_console or procfile"

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.understanding
	$(BIN)/python -m benchmarks.large_practice
	$(BIN)/python -m benchmarks.length
	$(BIN)/python -m benchmarks.waitlist
	$(BIN)/python -m benchmarks.load

drill: $(INSTALLED)
	$(BIN)/python -m benchmarks.drill

# Rebuilds speech/taggers/tagger.onnx, in an environment of its own so that nothing else has torch.
train:
	$(PYTHON) -m venv build/train
	build/train/bin/pip install -q -c requirements-dev.txt -e '.[train]'
	build/train/bin/python -m speech.training

# Moves every pin to the newest release that pyproject.toml allows.
pin:
	$(PYTHON) -m venv --clear build/pin
	build/pin/bin/pip install -q .
	{ build/pin/bin/pip freeze --exclude practice-line; echo .; } > requirements.txt
	build/pin/bin/pip install -q '.[dev]'
	build/pin/bin/pip freeze --exclude practice-line > requirements-dev.txt

$(INSTALLED): pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements-dev.txt
	$(BIN)/pip install -q --no-deps -e .
	@touch $@
