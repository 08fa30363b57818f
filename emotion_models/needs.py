"""Tells a message that wants a fact or a deed, which the generator cannot give, from one that wants a listener."""

import re

from emotion_models.text import normalise

_VERBS = (
    "add block book buy calculate call cancel change check close connect convert create define delete dim disable "
    "email enable explain find fix freeze give help increase list lock look lower make move mute open order pay "
    "play put read recommend refund remind remove renew repeat replace report reschedule reserve reset return "
    "schedule search send set show start stop suggest switch tell text track transfer translate turn unlock update "
    "upgrade write "
)
_VERB = f"(?:{'|'.join(_VERBS.split())})"
_CLAUSE = r"(?:^|[.!?,] )(?:(?:and|so|now|just|ok|okay|hi|hey|but) )*"
# Asking is plain in these forms, whatever the writer feels.
_PLAIN_REQUEST = re.compile(
    rf"{_CLAUSE}(?:please {_VERB}|{_VERB} (?:me|my|us))\b|\b(?:can|could|would|will) (?:you|u) (?:please )?{_VERB}\b"
)
_PLAIN_QUESTION = re.compile(
    rf"{_CLAUSE}(?:how (?:do|can|should) i|how (?:much|long|many) (?:is|are|does|do|will)|"
    r"where(?:'?s| is| are| can| do)|"
    r"when (?:is|will|does|can)|what(?:'?s| is) (?:the|my)|what should i|should i)\b"
)
_CALM_REQUEST = re.compile(
    rf"{_CLAUSE}{_VERB}\b|\bplease\b|"
    rf"\bi(?:'?d| would)? (?:want|need|like)(?: you)? (?:to (?:know|{_VERB})|help|an?|my)\b"
)


def need_in(message: str, act: str, is_neutral: bool) -> str | None:
    """`question`, `request` or None. With feeling, a question is often no question, as in "can you believe it"."""
    text = normalise(message).lower()
    if _PLAIN_QUESTION.search(text) or (is_neutral and act == "question"):
        return "question"
    if _PLAIN_REQUEST.search(text) or (is_neutral and act == "statement" and _CALM_REQUEST.search(text)):
        return "request"
    return None
