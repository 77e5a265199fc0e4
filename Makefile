PYTHON ?= python3
IN_VENV = PATH="$(CURDIR)/.venv/bin:$$PATH"

.PHONY: setup test test-long test-manual demo bench soak e2e lint generate

setup:
	@$(PYTHON) -m tools.setup

test: setup
	$(IN_VENV) .venv/bin/pytest -q -n auto --dist worksteal --every-rule-fires -m "not long"

test-long: setup
	$(IN_VENV) .venv/bin/pytest -q -n auto --dist worksteal -m long

# Follows the README, the tutorial and every guide as a new user would, and installs the package outside the checkout.
test-manual: setup
	$(IN_VENV) .venv/bin/pytest -q -n auto --dist worksteal tests/manual

demo: setup
	@$(IN_VENV) .venv/bin/python -m tools.demo

bench: setup
	@$(IN_VENV) .venv/bin/python -m tools.bench $(ARGS)

# make soak ARGS='--steps 2000 --workers 4'
soak: setup
	@$(IN_VENV) .venv/bin/python -m tools.soak $(ARGS)

# ARGS goes to pytest: make e2e ARGS='-k keypair'
e2e: setup
	@$(IN_VENV) .venv/bin/python -m tools.e2e $(ARGS)

# mypy and import-linter cannot follow how components/ and policies/ map into the package, so they get the wheel's layout.
lint: setup
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed && cp -R clusterguard tools build/typed
	cp -R components policies build/typed/clusterguard
	cd build/typed && ../../.venv/bin/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache clusterguard tools
	cd build/typed && ../../.venv/bin/lint-imports --no-cache --no-logo ../../pyproject.toml

generate: setup
	@$(IN_VENV) .venv/bin/python -m tools.generate
