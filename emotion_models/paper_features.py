"""The 17 features of the POS-triplet paper (section IV.C)."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from emotion_models.pos_tagging import PosTagger, tokenise, triplets
from emotion_models.prediction import Array
from emotion_models.text import normalise

# The paper names the first four. The others stand in for the three it leaves out and for its sentence hash.
COUNTED_TAGS = ("NN", "NNP", "CD", "PRP", "UH", "WP", "VBP", "JJ")


@dataclass(frozen=True)
class Sentence:
    triplets: list[str]
    n_question_marks: int
    counts: list[int]  # words, words after pre-processing, then COUNTED_TAGS


def analyse(text: str, tagger: PosTagger, stop_words: Collection[str]) -> Sentence:
    """With stop words, triplets come from the roots of the other words, as the paper says. With none, from the
    sentence as it stands, which is what its Table 1 shows."""
    tokens = tokenise(normalise(text))
    words = [token for token in tokens if any(map(str.isalnum, token))]
    tags = tagger.tags(words)
    kept = [root for word, root in zip(words, tagger.roots(words), strict=True) if word.lower() not in stop_words]
    tag_counts = Counter(tags)
    counts = [len(words), len(kept), *(tag_counts[tag] for tag in COUNTED_TAGS)]
    return Sentence(triplets(tagger.tags(kept) if stop_words else tags), tokens.count("?"), counts)


def feature_matrix(sentences: Sequence[Sentence], frequent: Mapping[str, Sequence[str]]) -> Array:
    """[sentences, acts + 11]: a score for each act from its `frequent` triplets, question marks, and the counts."""
    known = {act: set(names) for act, names in frequent.items()}
    rows = []
    for sentence in sentences:
        scores = {act: sum(triplet in names for triplet in sentence.triplets) for act, names in known.items()}
        if "question" in scores:
            scores["question"] += sentence.n_question_marks
        rows.append([*scores.values(), sentence.n_question_marks, *sentence.counts])
    return np.array(rows, np.float32).reshape(len(rows), len(known) + 3 + len(COUNTED_TAGS))
