"""What replying needs from a tracker's events. It reads only the last few, however long the conversation."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from emotion_models.responder import RECENT_TURNS
from rasa_emotion.parse_keys import is_payload

# The key in a bot event's metadata that says how the plugin changed the message.
MARK = "rasa_emotion"


@dataclass
class Conversation:
    turns: list[str] = field(default_factory=list)  # user and bot by turns, ending with the user; a button press is ""
    parse_data: Mapping[str, Any] = field(default_factory=dict)
    marks_this_turn: set[str] = field(default_factory=set)
    marks_last_turn: set[str] = field(default_factory=set)

    @classmethod
    def from_events(cls, newest_first: Iterable[Mapping[str, Any]]) -> "Conversation":
        """Reverted turns count, since the user saw them; earlier sessions do not."""
        conversation = cls()
        turns: list[str] = []
        said: list[Mapping[str, Any]] = []
        for event in newest_first:
            if event["event"] in ("restart", "session_started") or len(turns) >= RECENT_TURNS:
                break
            if event["event"] == "bot":
                said.append(event)
            elif event["event"] == "user":
                marks = {mark for one in said if (mark := (one.get("metadata") or {}).get(MARK))}
                if not turns:
                    conversation.parse_data, conversation.marks_this_turn = event.get("parse_data") or {}, marks
                else:
                    if len(turns) == 1:
                        conversation.marks_last_turn = marks
                    turns.append("\n".join(one.get("text") or "" for one in reversed(said)))
                text = event.get("text") or ""
                turns.append("" if is_payload(text) else text)
                said = []
        conversation.turns = turns[::-1]
        return conversation
