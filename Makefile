PYTHON ?= python3
BIN := .venv/bin
# The tests of a file share trials and servers, so each file stays in one process. They start in the order collected.
PYTEST := OPENBLAS_NUM_THREADS=1 OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder
INSTALL := $(BIN)/python -m pip install --quiet --no-compile

# Each target installs only what it needs: the package alone, or with one of these extras.
EXTRA_test := [test]
EXTRA_dev := [dev]

.PHONY: setup report test quick lint bench mutants gate reference

setup: .venv/ready-dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "altheory needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/ready-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --constraint constraints.txt --only-binary numba,llvmlite --editable ".$(EXTRA_$*)" \
		|| { echo "A pinned wheel is missing here, so the ranges of pyproject.toml are used."; \
		$(INSTALL) --prefer-binary --editable ".$(EXTRA_$*)"; }
	@# pip would compile on one core, and the libraries' own tests too.
	$(BIN)/python -m compileall -qq -j 0 -x 'site-packages/.*/tests/' .venv/lib altheory bounds experiments
	touch $@

report: .venv/ready-package
	$(BIN)/altheory verify --out reports

test: .venv/ready-test
	$(PYTEST)

# The parts below the studies, and each public call once. Reports, workers and commands are left to `make test`.
quick: .venv/ready-test
	$(PYTEST) -m "not slow" $(addprefix tests/,bounds problems learners engines stats io test_public_calls.py) \
		--ignore tests/stats/test_whole_statements.py --ignore tests/engines/test_learner_faults.py

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/pytest tests/benchmarks --benchmark-timer=time.process_time --benchmark-columns=min,median,rounds

mutants: .venv/ready-test
	$(BIN)/python tests/mutants.py

gate: .venv/ready-package
	$(BIN)/altheory verify --baseline reports/reference/results.json --out reports/gate

reference: .venv/ready-package
	$(BIN)/altheory verify --out reports/reference
	$(BIN)/python docs/draw_figure.py
	$(BIN)/python docs/write_reference.py
	$(BIN)/python scripts/record_counts.py
