"""Adds the three components, their slots and the NLG entry."""

from importlib.util import find_spec
from pathlib import Path

import yaml

from emotion_models import InputError
from rasa_emotion.parse_keys import PROVIDERS
from rasa_emotion.wiring.bot import Bot

NLG = "rasa_emotion.EmotionalNLG"
SLOT = """{name}:
  type: text
  influence_conversation: false
  mappings:
    - type: custom
"""


def wire_plugin(bot: Bot) -> None:
    config = bot.changes.data(bot.config)
    if (language := str(config.get("language") or "en")).lower().replace("_", "-").split("-")[0] != "en":
        raise InputError(f"This bot's language is '{language}', and rasa-emotion reads only English.")
    if config.get("recipe") not in (None, "default.v1"):
        raise InputError(f"This bot uses the recipe '{config['recipe']}'; `add` can edit only default.v1.")
    if config.get("pipeline") is None:
        _spell_out_default_pipeline(bot)
    for name in PROVIDERS.values():
        if bot.position("pipeline", f"rasa_emotion.{name}") is None:
            _add_component(bot, f"rasa_emotion.{name}", [key for key in PROVIDERS if PROVIDERS[key] == name])
    _add_nlg(bot)


def _spell_out_default_pipeline(bot: Bot) -> None:
    """Rasa configures only an empty pipeline, so adding ours alone would lose the bot its intent classifier."""
    rasa = find_spec("rasa")
    if rasa is None or rasa.origin is None:
        raise InputError("This bot leaves its pipeline to Rasa, so run `add` where Rasa is installed.")
    defaults = Path(rasa.origin).parent / "engine/recipes/config_files/default_config.yml"
    pipeline = yaml.safe_load(defaults.read_bytes())["pipeline"]
    bot.changes.append(bot.config, ["pipeline"], yaml.safe_dump(pipeline, sort_keys=False))
    bot.notes.append("The pipeline was left to Rasa's automatic configuration; it is now written out, unchanged.")


def _add_component(bot: Bot, component: str, keys: list[str]) -> None:
    renamed = {}
    for key in keys:
        slot = key
        while slot in bot.declared("slots"):
            slot = renamed[key] = f"detected_{slot}"
        bot.declare("slots", SLOT.format(name=slot))
        if key in renamed:
            bot.notes.append(f"The bot already has a slot '{key}', so the plugin fills '{slot}' instead.")
    entry = {"name": component} | ({"slots": renamed} if renamed else {})
    bot.changes.append(bot.config, ["pipeline"], yaml.safe_dump([entry], sort_keys=False))


def _add_nlg(bot: Bot) -> None:
    nlg = bot.changes.data(bot.endpoints).get("nlg")
    if not nlg:
        bot.changes.append(bot.endpoints, ["nlg"], f"type: {NLG}\n")
    elif not (isinstance(nlg, dict) and str(nlg.get("type")).startswith("rasa_emotion.")):
        bot.notes.append(
            f"{bot.endpoints.name} already has an `nlg:` entry, which is left alone. For generated replies, use "
            "action_emotional_reply: import ActionEmotionalReply from rasa_emotion.actions in your action server."
        )
