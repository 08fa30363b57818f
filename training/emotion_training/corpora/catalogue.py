"""The public corpora that a recipe or the evaluate step can name."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from emotion_training.corpora import acts, dialogue, emotions, empathetic, requests, safety, subtitles
from emotion_training.corpora.example import Dialogue, Example, Split

CORPORA: dict[str, Callable[[Path, Split], Iterable[Example]]] = {
    "banking77": requests.banking77,
    "cbet": emotions.cbet,
    "clinc": requests.clinc,
    "diasafety": safety.diasafety,
    "empathetic_dialogues": empathetic.empathetic_dialogues,
    "goemotions": emotions.goemotions,
    "hwu64": requests.hwu64,
    "nps_chat": acts.nps_chat,
    "personality_chat": requests.personality_chat,
    "self_dialogue": dialogue.self_dialogue,
    "sgd": requests.sgd,
    "surge_toxicity": safety.surge_toxicity,
    "swda": acts.swda,
}
# Too large to hold at once, and only for generators.
DIALOGUE_CORPORA: dict[str, Callable[[Path, subtitles.Wanted], Iterator[Dialogue]]] = {
    "opensubtitles": subtitles.opensubtitles,
    "opensubtitles_li": subtitles.opensubtitles_li,
}
