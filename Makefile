# Every target sets itself up: uv goes into .tools, and the versions in uv.lock into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked

.PHONY: demo test test-hermann test-solo test-processes test-shared
.PHONY: test-bounds test-lowest test-peers test-browser test-install lint speed results recheck

demo: $(UV)
	$(RUN) --no-dev python examples/demo.py

# In parts, which run two at a time. The games come first, so that each is compiled only once.
MAKEFLAGS += --jobs=2
test: test-hermann test-solo test-processes test-shared

test-hermann test-solo: test-%: $(UV)
	$(RUN) pytest tests/$*

IN_PROCESSES := $(addprefix tests/test_,cluster.py long_runs.py output.py processes.py)

test-processes: $(UV)
	$(RUN) pytest $(IN_PROCESSES)

test-shared: $(UV)
	$(RUN) pytest $(addprefix --ignore=,tests/hermann tests/solo $(IN_PROCESSES))

# Compiled code checks no index unless it is asked to. The tests left out are slow, and add no kernel.
test-bounds: $(UV)
	NUMBA_BOUNDSCHECK=1 $(RUN) pytest -m kernels -k "not (mistake or saves_work or learns_something)"

# The oldest releases that pyproject.toml allows. TESTS=tests/solo runs a part.
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python 3.11 build/lowest
	$(UV) pip install --python build/lowest --resolution lowest-direct -r pyproject.toml --all-extras
	$(UV) pip install --python build/lowest hypothesis pytest
	build/lowest/bin/python -m pytest $(TESTS)

test-peers: $(UV)
	$(RUN) --group peers pytest tests/peers/*.py

# It needs chromium and firefox-esr on the PATH.
test-browser: $(UV)
	$(RUN) --group browser pytest tests/browser/*.py

test-install: $(UV)
	UV=$(abspath $(UV)) bash tests/install.sh

lint: $(UV)
	$(RUN) ruff check
	$(RUN) ruff format --check
	$(RUN) mypy
	$(RUN) lint-imports

speed: $(UV)
	$(RUN) python -m benchmarks.hermann_speed
	$(RUN) python -m benchmarks.hermann_players
	$(RUN) python -m benchmarks.hermann_points
	$(RUN) python -m benchmarks.hermann_endings
	$(RUN) python -m benchmarks.luck
	$(RUN) python -m benchmarks.hint_calibration
	$(RUN) --group peers python -m benchmarks.solo_speed
	$(RUN) --group peers python -m benchmarks.solo_solver
	$(RUN) --group peers python -m benchmarks.library_speed
	$(RUN) python -m benchmarks.solo_habits
	$(RUN) python -m benchmarks.threads
	$(RUN) python -m benchmarks.scaling

results: $(UV)
	$(RUN) python -m benchmarks.findings

recheck: $(UV)
	$(RUN) python -m benchmarks.recheck

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv==0.14.0
