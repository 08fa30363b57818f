"""What a Rasa user would use instead. Each trains on texts and labels, and returns a function that ranks labels."""

import asyncio
import json
import logging
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from emotion_models import Prediction

Predict = Callable[[Sequence[str]], list[Prediction]]
# DIET needs over five minutes of a core for one pass over all the text, so it gets a random sample.
DIET_EXAMPLES = 8000
DIET_EPOCHS = 6


def tfidf(texts: Sequence[str], labels: Sequence[str]) -> Predict:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    from emotion_models.linear_head import softmax

    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True, token_pattern=r"\w+|\S")
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=3, sublinear_tf=True)
    model = make_pipeline(make_union(words, characters), LinearSVC(C=0.2)).fit(texts, labels)
    names = model.classes_.tolist()
    return lambda new: [Prediction.from_probabilities(names, row) for row in softmax(3 * model.decision_function(new))]


def fasttext_classifier(texts: Sequence[str], labels: Sequence[str]) -> Predict:
    import fasttext

    from emotion_models.pos_tagging import tokenise

    def spaced(text: str) -> str:
        return " ".join(tokenise(text.lower()))

    with tempfile.TemporaryDirectory() as folder:
        lines = [f"__label__{label} {spaced(text)}\n" for text, label in zip(texts, labels, strict=True)]
        np.random.default_rng(0).shuffle(lines)
        Path(folder, "train.txt").write_text("".join(lines), "utf-8")
        settings = {"epoch": 10, "lr": 0.3, "wordNgrams": 2, "minn": 3, "maxn": 5, "bucket": 500_000}
        model = fasttext.train_supervised(f"{folder}/train.txt", thread=1, verbose=0, **settings)

    def predict(new: Sequence[str]) -> list[Prediction]:
        ranked = zip(*model.predict([spaced(text) for text in new], k=-1), strict=True)
        return [
            Prediction.from_probabilities([name.removeprefix("__label__") for name in names], row)
            for names, row in ranked
        ]

    return predict


def diet(texts: Sequence[str], labels: Sequence[str]) -> Predict:
    """The featurizers and DIET of Rasa's default pipeline, with each label as an intent."""
    from rasa.core.agent import Agent
    from rasa.model_training import train_nlu
    from rasa.utils.log_utils import configure_structlog

    configure_structlog(logging.WARNING)  # Otherwise every parse is printed.

    pipeline = [
        {"name": "WhitespaceTokenizer"},
        {"name": "LexicalSyntacticFeaturizer"},
        {"name": "CountVectorsFeaturizer"},
        {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
        {
            "name": "DIETClassifier",
            "epochs": DIET_EPOCHS,
            "entity_recognition": False,
            "constrain_similarities": True,
            "random_seed": 0,
        },
    ]
    examples = [{"text": text, "intent": label} for text, label in zip(texts, labels, strict=True)]
    examples = random.Random(0).sample(examples, min(len(examples), DIET_EXAMPLES))
    with tempfile.TemporaryDirectory() as folder:
        config = {"recipe": "default.v1", "assistant_id": "diet", "language": "en", "pipeline": pipeline}
        Path(folder, "config.yml").write_text(json.dumps(config))
        Path(folder, "nlu.json").write_text(json.dumps({"rasa_nlu_data": {"common_examples": examples}}))
        agent = Agent.load(train_nlu(f"{folder}/config.yml", f"{folder}/nlu.json", folder))
    loop = asyncio.new_event_loop()

    def predict_one(text: str) -> Prediction:
        parsed = loop.run_until_complete(agent.parse_message(text.lstrip("/")))
        ranking = {one["name"]: one["confidence"] for one in parsed.get("intent_ranking", [])}
        return Prediction(parsed["intent"]["name"] or "(none)", parsed["intent"]["confidence"], ranking)

    return lambda new: [predict_one(text) for text in new]


BASELINES = {"tfidf": tfidf, "fasttext": fasttext_classifier, "diet": diet}
