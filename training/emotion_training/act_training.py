"""Fits a dialogue-act classifier with scikit-learn: the paper's, or the one with lexical features."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.svm import LinearSVC
from tqdm import tqdm

from emotion_models import ActClassifier, paper_features
from emotion_models.act_classifier import ENCODER_SCALE, PAPER_TABLES, TERMS
from emotion_models.act_terms import TermRows, Terms, terms_of
from emotion_models.errors import InputError
from emotion_models.folder import SHIPPED, ModelFolder, json_bytes
from emotion_models.linear_head import LinearHead
from emotion_models.pos_tagging import PERCEPTRON, load_pos_tagger
from emotion_models.prediction import Array
from emotion_models.text_encoder import TextEncoder, encoder_part
from emotion_training.act_heads import blend, forest_of, linear_head_of
from emotion_training.calibration import calibrated
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import Pools, dev_examples, draw_examples, training_pools
from emotion_training.mixed_messages import mixed_messages
from emotion_training.recipes import ActRecipe
from emotion_training.rehearsal import rehearsal_file
from emotion_training.variation import vary, with_addressee
from emotion_training.workspace import Workspace

FREQUENT_TRIPLETS = 30
ADDRESSEE_PROB = 0.2
N_TREES = 100
CHUNK = 2000
# An averaged linear SVM, which fits a dense matrix in seconds.
DENSE_SETTINGS = {"loss": "hinge", "alpha": 2e-5, "average": True, "max_iter": 8, "tol": None}
MIXED_VARY_PROB = 0.6


def train_act_classifier(recipe: ActRecipe, workspace: Workspace) -> ModelFolder:
    pools = training_pools(recipe, workspace.data, "train", has_act)
    folder = (
        ActFitter(recipe, workspace).fit(act_examples(recipe, pools)).updated(rehearsal_file(pools, "act", recipe.seed))
    )
    classifier = ActClassifier(folder)
    if isinstance(classifier.head, LinearHead):
        dev = dev_examples(recipe, workspace.data, has_act)
        features = classifier.features([one.text for one in dev])
        folder = folder.updated(calibrated(classifier.head, features, [one.labels["act"] for one in dev]).files("act"))
    return folder


def act_examples(recipe: ActRecipe, pools: Pools) -> list[Example]:
    rng = random.Random(recipe.seed)
    drawn = [(source.vary_prob, one) for source, examples in pools for one in draw_examples(source, examples, rng)]
    drawn += [(MIXED_VARY_PROB, one) for one in mixed_messages([one for _, one in drawn], recipe.mixed_messages, rng)]
    return [replace(one, text=_typed(one.text, rng)) if rng.random() < share else one for share, one in drawn]


def has_act(example: Example) -> bool:
    return "act" in example.labels


class ActFitter:
    """Remembers each text's analysis, the slow part, so that cross-validation pays for it once."""

    def __init__(self, recipe: ActRecipe, workspace: Workspace) -> None:
        self._recipe = recipe
        self._is_paper = "paper" in recipe.features
        if (self._is_paper and (len(recipe.features) > 1 or recipe.encoder)) or (
            recipe.classifier == "forest" and not self._is_paper
        ):
            raise InputError("The `paper` features go alone, and `forest` goes with them only.")
        settings = {"features": recipe.features, "classifier": recipe.classifier}
        self._base = ModelFolder(ActClassifier.KIND, settings, {})
        if recipe.pos_tagger.startswith("spacy:"):
            self._base = self._base.updated({}, spacy=recipe.pos_tagger.removeprefix("spacy:"))
        elif recipe.pos_tagger == "shipped":
            # Read alone: just after a new tagger is shipped, the act model that borrows its encoder does not load.
            self._base = self._base.updated({PERCEPTRON: (SHIPPED / ActClassifier.KIND / PERCEPTRON).read_bytes()})
        else:
            owner = ModelFolder.read("pos", workspace.model_of(recipe.pos_tagger))
            self._base = self._base.updated({PERCEPTRON: owner.files[PERCEPTRON]})
        self._tagger = load_pos_tagger(self._base)
        self._encoder = None
        if recipe.encoder:
            part = encoder_part(ModelFolder.read("emotion", workspace.model_of(recipe.encoder)))
            self._base, self._encoder = (
                self._base.updated(part.files, **part.settings),
                TextEncoder.shared(part, threads=0),
            )
        self._vectors: dict[str, Array] = {}
        self._stop_words = ENGLISH_STOP_WORDS if recipe.remove_stop_words else frozenset()
        self._analyses: dict[str, Any] = {}

    def fit(self, examples: Sequence[Example]) -> ModelFolder:
        acts = [example.labels["act"] for example in examples]
        if len(set(acts)) < 2:
            raise InputError("Training needs examples of at least two acts.")
        analyses = self._analyse([example.text for example in examples])
        features, files = self._paper_features(analyses, acts) if self._is_paper else self._term_features(analyses)
        counts = Counter(acts)
        weights = np.array([counts[act] ** -self._recipe.balance for act in acts], float)
        weights /= weights.mean()
        model = self._estimator().fit(features, acts, sample_weight=weights)
        if self._recipe.classifier == "forest":
            return self._base.updated(files | forest_of(model).files())
        head = linear_head_of(model)
        if self._encoder:
            # Fitted apart and added up: together, the encoder, which has seen this text, would get all the say.
            vectors = self._encode([example.text for example in examples])
            dense = SGDClassifier(**DENSE_SETTINGS, random_state=self._recipe.seed)
            dense.fit(vectors, acts, sample_weight=weights)
            head = blend(linear_head_of(dense), head, self._recipe.encoder_share)
        return self._base.updated(files | head.files("act"))

    def predict(self, folder: ModelFolder, texts: Sequence[str]) -> list[str]:
        """What a fitted model calls each text."""
        classifier, analyses = ActClassifier(folder), self._analyse(texts)
        features: Any
        if self._is_paper:
            features = paper_features.feature_matrix(analyses, folder.json(PAPER_TABLES)["frequent_triplets"])
        else:
            features = TermRows(analyses, classifier.columns, self._encode(texts))
        return [classifier.labels[best] for best in classifier.head.probabilities(features).argmax(axis=1)]

    def _encode(self, texts: Sequence[str]) -> Array | None:
        if not self._encoder:
            return None
        new = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        for start in tqdm(range(0, len(new), CHUNK), "encoding", delay=2, mininterval=5):
            chunk = new[start : start + CHUNK]
            self._vectors.update(zip(chunk, ENCODER_SCALE * self._encoder.last_windows(chunk), strict=True))
        return np.stack([self._vectors[text] for text in texts])

    def _analyse(self, texts: Sequence[str]) -> list[Any]:
        new = [text for text in dict.fromkeys(texts) if text not in self._analyses]
        for text in tqdm(new, "tagging", delay=2, mininterval=5):
            self._analyses[text] = (
                paper_features.analyse(text, self._tagger, self._stop_words)
                if self._is_paper
                else terms_of(text, self._recipe.features, self._tagger)
            )
        return [self._analyses[text] for text in texts]

    def _paper_features(
        self, sentences: Sequence[paper_features.Sentence], acts: Sequence[str]
    ) -> tuple[Any, dict[str, bytes]]:
        counts: dict[str, Counter[str]] = {act: Counter() for act in sorted(set(acts))}
        for sentence, act in zip(sentences, acts, strict=True):
            counts[act].update(sentence.triplets)
        frequent = {act: [name for name, _ in count.most_common(FREQUENT_TRIPLETS)] for act, count in counts.items()}
        tables = {"frequent_triplets": frequent, "stop_words": sorted(self._stop_words)}
        return paper_features.feature_matrix(sentences, frequent), {PAPER_TABLES: json_bytes(tables)}

    def _term_features(self, rows: Sequence[Terms]) -> tuple[Any, dict[str, bytes]]:
        counts = Counter(term for terms in rows for term in terms)
        kept = sorted(term for term, count in counts.items() if count >= self._recipe.min_count)
        return TermRows(rows, {term: column for column, term in enumerate(kept)}).sparse(), {TERMS: json_bytes(kept)}

    def _estimator(self) -> Any:
        seed, inverse_penalty = self._recipe.seed, self._recipe.inverse_penalty
        if self._recipe.classifier == "forest":
            return RandomForestClassifier(N_TREES, random_state=seed, n_jobs=-1)
        if self._recipe.classifier == "svm":
            return LinearSVC(C=inverse_penalty, dual=not self._is_paper, random_state=seed, max_iter=3000)
        return LogisticRegression(C=inverse_penalty, max_iter=400)


def _typed(text: str, rng: random.Random) -> str:
    return vary(with_addressee(text, rng) if rng.random() < ADDRESSEE_PROB else text, rng)
