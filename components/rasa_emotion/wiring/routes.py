"""The two recipes that `add` writes on request: a hand-off for anger, and an authored answer to a crisis."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from rasa_emotion.composer import CRISIS_RESPONSE, CRISIS_TEXT
from rasa_emotion.wiring.bot import Bot

ROUTER = "rasa_emotion.EmotionRouter"
RULE = """- rule: {title}
  steps:
    - intent: {intent}
    - action: {response}
    - action: action_deactivate_loop
    - active_loop: null
"""


@dataclass(frozen=True)
class Route:
    title: str
    condition: str
    intent: str
    response: str
    text: str
    note: str


CRISIS = Route(
    "answer a crisis with authored words",
    "when: {risk: crisis}",
    "user_in_crisis",
    CRISIS_RESPONSE,
    CRISIS_TEXT,
    f"Put your own words, and your users' local helplines, in the response {CRISIS_RESPONSE}.",
)
HANDOFF = Route(
    "offer a person to an angry user",
    "when: {emotion: anger}\n  min_confidence: 0.7",
    "user_is_angry",
    "utter_offer_person",
    "I'm sorry, that sounds frustrating. Would you like to talk to a person?",
    "To transfer the user, add your own hand-off action to the new rule, or a button for it to utter_offer_person.",
)


def wire_routes(bot: Bot, routes: Sequence[Route]) -> None:
    for route in routes:
        _add_to_router(bot, route)
        if route.intent not in bot.declared("intents"):
            bot.declare("intents", f"- {route.intent}\n")
        if route.response not in bot.declared("responses"):
            bot.declare("responses", f"{route.response}:\n  - text: {json.dumps(route.text)}\n")
            bot.notes.append(route.note)
        if not any(step.get("intent") == route.intent for rule in bot.rules() for step in rule.get("steps") or []):
            bot.add_rule(RULE.format(title=route.title, intent=route.intent, response=route.response))
        _ignore_in_forms(bot, route.intent)
    if (
        routes
        and bot.changes.data(bot.config).get("policies") is not None
        and bot.position("policies", "RulePolicy") is None
    ):
        # Without its fallback, the new policy predicts nothing but these rules.
        bot.changes.append(bot.config, ["policies"], "- name: RulePolicy\n  enable_fallback_prediction: false\n")


def _add_to_router(bot: Bot, route: Route) -> None:
    if bot.position("pipeline", ROUTER) is None:
        bot.changes.append(bot.config, ["pipeline"], f"- name: {ROUTER}\n")
    at = bot.position("pipeline", ROUTER)
    assert at is not None
    if all(
        one.get("intent") != route.intent for one in bot.changes.data(bot.config)["pipeline"][at].get("routes") or []
    ):
        # The first route that fits wins, and someone in a crisis may be angry too.
        snippet = f"- {route.condition}\n  intent: {route.intent}\n"
        bot.changes.append(bot.config, ["pipeline", at, "routes"], snippet, at_start=route is CRISIS)


def _ignore_in_forms(bot: Bot, intent: str) -> None:
    """Otherwise a slot that takes any text would swallow the message, and the rule would never run."""
    for path in bot.domain_files():
        for name, form in (bot.changes.data(path).get("forms") or {}).items():
            if intent not in ((form or {}).get("ignored_intents") or []):
                bot.changes.append(path, ["forms", name, "ignored_intents"], f"- {intent}\n")
