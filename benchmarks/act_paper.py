"""The POS-triplet paper's models and the shipped recipe on Switchboard, in folds grouped by conversation."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from common import RECIPES, parser_with_data, print_header, print_row
from sklearn.model_selection import GroupKFold

from emotion_models.act_classifier import PAPER_TABLES
from emotion_models.labels import ACTS
from emotion_training.act_training import ActFitter
from emotion_training.corpora.acts import swda
from emotion_training.corpora.example import Example
from emotion_training.recipes import ActRecipe, read_recipe
from emotion_training.scores import Scores
from emotion_training.workspace import Workspace

N_FOLDS = 5
N_SAMPLES = 10
# The paper says only that its 300 sentences were uneven, with appreciation the largest class.
SAMPLE = dict.fromkeys(ACTS, 40) | {"appreciation": 100}
MODELS = {
    "paper, random forest": ("act-paper-forest", {}),
    "paper, linear SVM": ("act-paper-svm", {}),
    "paper, random forest, stop words kept": ("act-paper-forest", {"remove_stop_words": False}),
    "paper, linear SVM, stop words kept": ("act-paper-svm", {"remove_stop_words": False}),
    "sparse: triplets": ("act", {"encoder": None, "features": ["triplets"]}),
    "sparse: lexical": ("act", {"encoder": None, "features": ["words", "characters"]}),
    "sparse: triplets and lexical": ("act", {"encoder": None}),
    "shipped recipe": ("act", {}),
}


def cross_validate(fitter: ActFitter | None, examples: list[Example]) -> list[float]:
    """Accuracy and macro-F1 of the pooled predictions. With no fitter, of the commonest act."""
    expected, predicted = [], []
    for train, test in GroupKFold(N_FOLDS).split(examples, groups=[example.group for example in examples]):
        known, unknown = [examples[row] for row in train], [examples[row] for row in test]
        expected += [example.labels["act"] for example in unknown]
        if fitter:
            predicted += fitter.predict(fitter.fit(known), [example.text for example in unknown])
        else:
            predicted += [Counter(example.labels["act"] for example in known).most_common(1)[0][0]] * len(unknown)
    scores = Scores.of(expected, predicted)
    return [scores.accuracy, scores.macro_f1]


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", default="", help="run the models whose name starts with this")
    options = parser.parse_args()
    examples = [example for split in ("train", "dev", "test") for example in swda(options.data, split)]
    by_act = {act: [example for example in examples if example.labels["act"] == act] for act in ACTS}
    print({act: len(pool) for act, pool in by_act.items()})
    rng = random.Random(0)
    samples = [
        [one for act, count in SAMPLE.items() for one in rng.sample(by_act[act], count)] for _ in range(N_SAMPLES)
    ]

    def report(name: str, fitter: ActFitter | None) -> None:
        small = np.mean([cross_validate(fitter, sample) for sample in samples], axis=0).tolist()
        print_row([name, *small, *cross_validate(fitter, examples)])

    print_header("Model", "300: accuracy", "300: macro-F1", "All: accuracy", "All: macro-F1")
    report("majority", None)
    top_triplets = {}
    for name, (recipe_name, changes) in MODELS.items():
        if name.startswith(options.only):
            recipe = ActRecipe(
                **dict(read_recipe(RECIPES / f"{recipe_name}.yml")) | changes | {"pos_tagger": "shipped"}
            )
            fitter = ActFitter(recipe, Workspace(options.data, Path("runs"), recipe_name))
            report(name, fitter)
            if recipe_name == "act-paper-svm":
                top_triplets[name] = fitter.fit(examples).json(PAPER_TABLES)["frequent_triplets"]
    if top_triplets:
        print_header("Act", *top_triplets)
        for act in ACTS:
            print_row([act, *(table[act][0] for table in top_triplets.values())])


if __name__ == "__main__":
    main()
