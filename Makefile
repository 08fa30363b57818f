# Needs make and Python 3. Rasa needs Python 3.10, which uv finds or downloads.
PYTHON ?= python3
PORT ?= 5005
NEW_PYTHON ?= 3.12
UV := $(shell command -v uv || echo $(CURDIR)/.tools/bin/uv)
BIN := $(CURDIR)/.venv/bin
BOT := rasa_project
MODEL := $(BOT)/models/demo.tar.gz
LOCAL := --interface 127.0.0.1 --port $(PORT) --model models/demo.tar.gz

export RASA_TELEMETRY_ENABLED := false
# Deprecation notices from Rasa's own dependencies would bury the prompt.
QUIET := PYTHONWARNINGS=ignore SQLALCHEMY_SILENCE_UBER_WARNING=1 TF_CPP_MIN_LOG_LEVEL=3

.PHONY: chat web test browser constraints clean

chat: $(MODEL)
	cd $(BOT) && $(QUIET) $(BIN)/rasa shell $(LOCAL)

web: $(MODEL)
	@echo "When Rasa is up, open http://127.0.0.1:$(PORT)/webhooks/web_chat/"
	cd $(BOT) && $(QUIET) $(BIN)/rasa run $(LOCAL)

test: .venv/.dev browser
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest
	# Action servers and GPU hosts have a newer Python, numpy 2 and no Rasa.
	PYENV_VERSION=$(NEW_PYTHON) $(UV) run --isolated --no-project --python "$(NEW_PYTHON)" --with-editable . \
		--with "numpy>=2" --with rasa-sdk --with pytest --with hypothesis pytest tests/models tests/no_rasa

browser: .venv/.dev
	@command -v chromium || command -v chromium-browser || \
		if [ "$$(id -u)" = 0 ] && command -v apt-get; then apt-get update -qq && apt-get install -y -qq chromium; \
		else $(BIN)/playwright install --only-shell chromium; fi

constraints: | $(UV)
	$(UV) pip compile pyproject.toml --extra dev --python-version 3.10 --no-header --no-annotate --quiet -o constraints.txt

clean:
	rm -rf .venv .tools $(BOT)/models $(BOT)/.rasa

$(MODEL): .venv/.rasa config.yml $(BOT)/domain.yml $(wildcard $(BOT)/data/* emotion_models/weights/*/model.json)
	cd $(BOT) && $(QUIET) $(BIN)/rasa train --config ../config.yml --fixed-model-name demo
	@touch $@

# .venv/.rasa and .venv/.dev record that the extra of that name is installed.
.venv/.rasa .venv/.dev: .venv/.%: pyproject.toml constraints.txt | .venv/pyvenv.cfg $(UV)
	$(UV) pip install --python $(BIN)/python --compile-bytecode --constraint constraints.txt --editable ".[$*]"
	@touch $@

.venv/pyvenv.cfg: | $(UV)
	$(UV) venv --quiet .venv

# Made outside this folder, where .python-version would make pyenv insist on a Python 3.10 of its own.
$(CURDIR)/.tools/bin/uv:
	cd / && $(PYTHON) -m venv $(CURDIR)/.tools
	.tools/bin/python -m pip install --quiet "uv>=0.5"
