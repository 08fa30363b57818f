"""Streams a generator recipe's sources as clean pairs of a message and its reply."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from emotion_models.errors import InputError
from emotion_models.labels import require_one_of
from emotion_models.reply_filter import objection
from emotion_models.text import comparison_key, normalise
from emotion_training.corpora import subtitles
from emotion_training.corpora.catalogue import CORPORA, DIALOGUE_CORPORA
from emotion_training.corpora.example import Dialogue, Example, Split
from emotion_training.corpora.phrasebook import Phrasebook
from emotion_training.corpora.user_dialogues import read_dialogues
from emotion_training.recipes import GeneratorRecipe, Source

TEST_SHARE = 0.05


def clean_pairs(recipe: GeneratorRecipe, data: Path, split: Split | None) -> Iterator[tuple[int, Example]]:
    """Each pair with the number of its source. With no split, all of them."""
    seen: set[int] = set()
    for number, source in enumerate(recipe.sources):
        for pair in read_pairs(source, data, split, recipe.n_turns, recipe.dev_share):
            text, reply = comparison_key(pair.text), comparison_key(pair.reply)
            if not pair.reply or min(text.count(" "), reply.count(" ")) + 1 < recipe.min_words:
                continue
            if recipe.as_assistant and objection(normalise(pair.reply)):
                continue
            if recipe.drop_duplicates:
                if (key := hash((pair.earlier, text, reply))) in seen:
                    continue
                seen.add(key)
            yield number, pair


def read_pairs(
    source: Source, data: Path, split: Split | None, n_turns: int = 1, dev_share: float = 0.05
) -> Iterator[Example]:
    """Splits go by dialogue or film: a twentieth for test, and `dev_share` of the rest for dev."""
    is_empty = True

    def wanted(name: str) -> bool:
        nonlocal is_empty
        is_empty = False
        place = zlib.crc32(name.encode(errors="replace")) % 10_000 / 10_000
        is_dev = place < TEST_SHARE + dev_share * (1 - TEST_SHARE)
        return split in (None, "test" if place < TEST_SHARE else "dev" if is_dev else "train")

    if source.corpus in CORPORA:
        splits: tuple[Split, ...] = (split,) if split else ("train", "dev", "test")
        examples = (example for one in splits for example in CORPORA[source.corpus](data, one))
        yield from Phrasebook(source.phrasebook).pairs_by_label(examples) if source.phrasebook else examples
        return
    if source.file and source.phrasebook:
        yield from Phrasebook(source.phrasebook).pairs(source.file, source.columns, wanted)
    else:
        yield from _pairs_in(_dialogues(source, data, wanted), n_turns)
    if is_empty:
        raise InputError(f"{source.file or source.corpus} holds no dialogue.")


def _pairs_in(dialogues: Iterator[Dialogue], n_turns: int) -> Iterator[Example]:
    for turns, replies in dialogues:
        for at in range(1, len(turns)):
            if turns[at - 1] and turns[at] and (replies is None or at in replies):
                earlier = turns[max(0, at - n_turns) : at - 1]
                yield Example(turns[at - 1], reply=turns[at], earlier=tuple(earlier) if all(earlier) else ())


def _dialogues(source: Source, data: Path, wanted: subtitles.Wanted) -> Iterator[Dialogue]:
    if source.file is None:
        return DIALOGUE_CORPORA[require_one_of(source.corpus, [*DIALOGUE_CORPORA, *CORPORA], "corpus")](data, wanted)
    if source.format == "opus":
        return subtitles.opus(source.file, wanted)
    if source.format == "lines":
        return subtitles.plain_lines(source.file, wanted)
    if source.format == "token_ids":
        if source.vocabulary is None:
            raise InputError("A source in the format `token_ids` needs `vocabulary`.")
        return subtitles.token_ids(source.file, source.vocabulary, wanted)
    return read_dialogues(source.file, source.columns, wanted)
