"""Turns Slack's markup back into what the person typed."""

import re
from collections.abc import Collection
from xml.sax.saxutils import unescape

import emoji

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_SKIN_TONE = re.compile(r"(?<=:):skin-tone-\d:")
# Slack's names that the emoji package lacks.
_SLACK_EMOJI = {
    ":simple_smile:": "🙂",
    ":star-struck:": "🤩",
    ":face_palm:": "🤦",
    ":hugging_face:": "🤗",
    ":robot_face:": "🤖",
}


def as_typed(text: str, own_ids: Collection[str]) -> str:
    """Mentions of the bot itself, known by `own_ids`, are dropped."""

    def plain(token: re.Match[str]) -> str:
        target, label = token.groups()
        if target.startswith("@") and target[1:] in own_ids:
            return ""
        if target.startswith(("@", "#", "!")):
            return target[0].replace("!", "@") + (label or target[1:]).lstrip("@#")
        return label or target.removeprefix("mailto:").removeprefix("tel:")

    text = _SKIN_TONE.sub("", _TOKEN.sub(plain, text))
    for name, character in _SLACK_EMOJI.items():
        text = text.replace(name, character)
    return unescape(emoji.emojize(text, language="alias")).strip()
