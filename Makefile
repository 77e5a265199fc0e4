PYTHON ?= python3
IN_VENV = PATH="$(CURDIR)/.venv/bin:$$PATH"

.PHONY: setup test demo bench e2e

setup:
	@$(PYTHON) -m tools.setup

test: setup
	$(IN_VENV) .venv/bin/pytest -n auto

demo: setup
	@$(IN_VENV) .venv/bin/python -m tools.demo

bench: setup
	@$(IN_VENV) .venv/bin/python -m tools.bench

# ARGS goes to pytest: make e2e ARGS='-k keypair'
e2e: setup
	@$(IN_VENV) .venv/bin/python -m tools.e2e $(ARGS)
