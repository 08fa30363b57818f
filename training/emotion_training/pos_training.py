"""Trains NLTK's perceptron tagger on chat text that spaCy has tagged, so that using it needs no download."""

import random

from nltk.tag.perceptron import PerceptronTagger

from emotion_models.folder import ModelFolder, json_bytes
from emotion_models.pos_tagging import PERCEPTRON, SpacyTagger, tokenise
from emotion_models.text import normalise
from emotion_training.corpora.sources import draw_examples, training_pools
from emotion_training.recipes import PosRecipe
from emotion_training.workspace import Workspace

KIND = "pos"
LOWER_CASE_SHARE = 0.7
DEV_SHARE = 0.05


def train_pos_tagger(recipe: PosRecipe, workspace: Workspace) -> ModelFolder:
    rng = random.Random(recipe.seed)
    pools = training_pools(recipe, workspace.data, "train")
    texts = sorted({one.text for source, examples in pools for one in draw_examples(source, examples, rng)})
    sentences = [tokens for text in texts if (tokens := tokenise(normalise(text)))]
    rng.shuffle(sentences)
    print(f"Tagging {len(sentences)} messages with {recipe.spacy_model}", flush=True)
    # spaCy tags the text as written. The perceptron mostly sees it in lower case, as people type it.
    tagged = [
        list(zip([token.lower() for token in tokens] if rng.random() < LOWER_CASE_SHARE else tokens, tags, strict=True))
        for tokens, tags in zip(sentences, SpacyTagger(recipe.spacy_model).tags_of_many(sentences), strict=True)
    ]
    n_dev = max(1, int(DEV_SHARE * len(tagged)))
    print("Training the perceptron", flush=True)
    random.seed(recipe.seed)  # NLTK shuffles with the global generator.
    tagger = PerceptronTagger(load=False)
    tagger.train(tagged[n_dev:], nr_iter=recipe.passes)
    pruned = {
        feature: {tag: round(weight, 1) for tag, weight in weights.items() if abs(weight) >= recipe.min_weight}
        for feature, weights in tagger.model.weights.items()
    }
    tagger.model.weights = {feature: weights for feature, weights in pruned.items() if weights}
    print(f"Agreement with spaCy on held-out messages: {tagger.accuracy(tagged[:n_dev]):.3f}")
    weights, known_words, tags = tagger.encode_json_obj()
    return ModelFolder(KIND, {}, {PERCEPTRON: json_bytes([weights, known_words, sorted(tags)])})
