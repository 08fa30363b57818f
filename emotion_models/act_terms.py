"""The shipped act model's sparse features: POS triplets, word n-grams and character n-grams."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_matrix

from emotion_models.pos_tagging import PosTagger, tokenise, triplets
from emotion_models.prediction import Array
from emotion_models.text import normalise

# The act shows at the start and the end of a message, so the middle of a long one is skipped.
EDGE_TOKENS = 48
# Character n-grams are for "heyyy" and "thnx", and only the first words of a message are like that.
SPELLED_WORDS = 4
_CLAUSE_ENDS = frozenset(".,!?;:-") | {"..", "..."}
PLACEHOLDER = "xid"

Terms = dict[str, float]


def terms_of(text: str, families: Collection[str], tagger: PosTagger) -> Terms:
    """A text's features. Each group of them has unit length, so that no group drowns another."""
    tokens = tokenise(" ".join(map(_masked, normalise(text).lower().split())))
    if len(tokens) > 2 * EDGE_TOKENS:
        tokens = tokens[:EDGE_TOKENS] + tokens[-EDGE_TOKENS:]
    words = [token for token in tokens if token not in _CLAUSE_ENDS]
    groups: dict[str, Iterable[str]] = {}
    if "triplets" in families:
        tags = tagger.tags(tokens)
        groups["t"] = triplets(["^", *tags, "$"])
        groups["s"] = _clause_starts(tokens, tags)
    if "words" in families:
        padded = ["^", *words, "$"]
        groups["w"] = [*words, *map(" ".join, pairwise(padded)), *triplets(padded)]
        groups["c"] = _clause_starts(tokens, tokens)
        groups["m"] = [f"length {min(len(words), 12)}", *([f"ends {tokens[-1]}"] if tokens else [])]
        groups["q"] = ["?"] if "?" in tokens else []
    if "characters" in families:
        spelled = [f"<{word[:20]}>" for word in words[:SPELLED_WORDS]]
        groups["l"] = (
            word[at : at + size] for word in spelled for size in (2, 3, 4) for at in range(len(word) - size + 1)
        )
    terms = {}
    for prefix, group in groups.items():
        names = dict.fromkeys(group)
        terms.update({f"{prefix}:{name}": len(names) ** -0.5 for name in names})
    return terms


class TermRows:
    """A matrix [rows, dense features + columns], without the unknown terms.

    It multiplies by itself, since making a SciPy matrix of one message costs more than the product.
    """

    def __init__(self, rows: Sequence[Terms], columns: Mapping[str, int], dense: Array | None = None) -> None:
        self._dense = np.empty((len(rows), 0), np.float32) if dense is None else dense
        self._width = self._dense.shape[1] + len(columns)
        self._cells = []
        for terms in rows:
            known = [term for term in terms if term in columns]
            indices = self._dense.shape[1] + np.array([columns[term] for term in known], np.int32)
            self._cells.append((indices, np.array([terms[term] for term in known], np.float32)))

    def __matmul__(self, weight: Array) -> Array:
        products: Array = self._dense @ weight[: self._dense.shape[1]]
        for row, (indices, values) in enumerate(self._cells):
            products[row] += values @ weight[indices]
        return products

    def sparse(self) -> csr_matrix:
        first = np.arange(self._dense.shape[1], dtype=np.int32)
        indices, values, starts = [np.empty(0, np.int32)], [np.empty(0, np.float32)], [0]
        for (own_indices, own_values), vector in zip(self._cells, self._dense, strict=True):
            indices += [first, own_indices]
            values += [vector, own_values]
            starts.append(starts[-1] + len(first) + len(own_indices))
        return csr_matrix((np.concatenate(values), np.concatenate(indices), starts), (len(self._cells), self._width))


def _masked(word: str) -> str:
    """Handles, addresses and reference codes say nothing of the act, so each becomes the same one word."""
    core = word.rstrip(".,!?:;")
    is_code = len(core) >= 6 and sum(map(str.isdigit, core)) >= 2
    return PLACEHOLDER + word[len(core) :] if is_code or "://" in core or "@" in core[:-1] else word


def _clause_starts(tokens: Sequence[str], items: Sequence[str]) -> list[str]:
    """The first one, two and three `items` (a word or a tag for each token) of every clause."""
    starts = [0, *(at + 1 for at, token in enumerate(tokens[:-1]) if token in _CLAUSE_ENDS)]
    return [" ".join(items[start : start + size]) for start in starts for size in (1, 2, 3)]
