# Every target sets itself up: uv goes into .tools, and the versions in uv.lock into .venv.
PYTHON ?= python3
UV := .tools/bin/uv
RUN := $(UV) run --locked
# More would compile the same kernels at once. tests/conftest.py makes the groups.
TWO_WORKERS := --numprocesses=2 --dist=loadgroup

# Many containers set it. Each process that a test starts would then parse numba and pandas anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow
.PHONY: test-bounds test-lowest test-peers test-browser test-install lint speed results recheck

demo: $(UV)
	$(RUN) --no-dev python examples/demo.py

test: $(UV)
	$(RUN) pytest $(TWO_WORKERS) -m "not slow"

test-slow: $(UV)
	$(RUN) pytest $(TWO_WORKERS) -m slow

# Compiled code checks no index unless it is asked to. The tests left out are slow, and add no kernel.
test-bounds: $(UV)
	NUMBA_BOUNDSCHECK=1 $(RUN) pytest -m kernels -k "not (mistake or saves_work)"

# The oldest releases that pyproject.toml allows. TESTS=tests/solo runs a part.
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python 3.11 build/lowest
	$(UV) pip install --python build/lowest --resolution lowest-direct -r pyproject.toml --all-extras
	$(UV) pip install --python build/lowest hypothesis pytest pytest-xdist
	build/lowest/bin/python -m pytest $(TWO_WORKERS) $(TESTS)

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
	$(RUN) python -m benchmarks.hermann_speed --hardest
	$(RUN) python -m benchmarks.hermann_players
	$(RUN) python -m benchmarks.hermann_points
	$(RUN) python -m benchmarks.luck
	$(RUN) python -m benchmarks.hint_calibration
	$(RUN) --group peers python -m benchmarks.solo_speed
	$(RUN) --group peers python -m benchmarks.many_games
	$(RUN) --group peers python -m benchmarks.library_speed
	$(RUN) python -m benchmarks.solo_habits
	$(RUN) python -m benchmarks.commands
	$(RUN) python -m benchmarks.scaling

results: $(UV)
	$(RUN) python -m benchmarks.findings

recheck: $(UV)
	$(RUN) python -m benchmarks.recheck

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/python -m pip install --quiet uv==0.14.0
