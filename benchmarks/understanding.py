"""Scores the shipped classifiers, or a baseline trained on the same labelled text, on every test set."""

import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

from baselines import BASELINES, Predict
from common import RECIPES, ROOT, frozen_set, parser_with_data, print_header, print_row, share

from emotion_models import ActClassifier, EmotionTagger
from emotion_models.labelled_files import read_rows
from emotion_models.labels import NEUTRAL
from emotion_models.text import comparison_key
from emotion_training.act_training import act_examples, has_act
from emotion_training.corpora.catalogue import CORPORA
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import FORMULA_WORDS, draw_examples, training_pools
from emotion_training.recipes import read_recipe
from emotion_training.scores import Scores, calibration_error, precision_at_recall


def labelled(data: Path, task: str, *corpora: str) -> list[Example]:
    return [example for name in corpora for example in CORPORA[name](data, "test") if task in example.labels]


def score_acts(predict: Predict, data: Path) -> None:
    chat = frozen_set("chat_acts")
    sets = {
        "typed chat": chat,
        "typed chat, over three words": [one for one in chat if len(comparison_key(one.text).split()) > FORMULA_WORDS],
        "corpus test splits": labelled(data, "act", "clinc", "banking77", "sgd", "personality_chat"),
        "NPS Chat": labelled(data, "act", "nps_chat"),
    }
    for name, examples in sets.items():
        predictions = predict([example.text.lower().replace("?", "") for example in examples])
        scores = Scores.of([example.labels["act"] for example in examples], [one.name for one in predictions])
        print(f"\nActs, {name}\n{scores.table()}")


def score_emotions(predict: Predict, data: Path) -> None:
    sets = {"CBET": labelled(data, "emotion", "cbet"), "GoEmotions": labelled(data, "emotion", "goemotions")}
    for name, examples in (sets | {"support": frozen_set("support")}).items():
        expected, predictions = [one.labels["emotion"] for one in examples], predict([one.text for one in examples])
        gap = calibration_error(
            [one.name == label for one, label in zip(predictions, expected, strict=True)],
            [one.confidence for one in predictions],
        )
        scores = Scores.of(expected, [one.name for one in predictions])
        print(f"\nEmotions, {name}\n{scores.table()}, calibration error {gap:.3f}")
        if name == "CBET":
            nine = [next((label for label in one.ranking if label != NEUTRAL), NEUTRAL) for one in predictions]
            print(f"\nEmotions, CBET, best of the nine\n{Scores.of(expected, nine).table()}")
        if name == "support":
            anger = precision_at_recall(
                [label == "anger" for label in expected], [one.ranking.get("anger", 0) for one in predictions], 0.7
            )
            print(f"anger precision at recall 0.70: {anger:.3f}")
    commands = [example.text for example in labelled(data, "emotion", "hwu64")]
    emotional = share([one.name != NEUTRAL for one in predict(commands)])
    print(f"\nHWU64, share with an emotion: {emotional:.4f} of {len(commands)}")


def score_behaviour(acts: Predict, emotions: Predict) -> None:
    cases = [row.cells for row in read_rows(ROOT / "training/text/test/behaviour.tsv")]
    texts, passes = [case["text"] for case in cases], defaultdict(list)
    for case, act, emotion in zip(cases, acts(texts), emotions(texts), strict=True):
        for kind in (case["kind"], "all"):
            passes[kind].append(case["act"] in ("", act.name) and case["emotion"] in ("", emotion.name))
    print_header("Behavioural kind", "Passes")
    for kind, outcomes in sorted(passes.items()):
        print_row([kind, share(outcomes)])


def time_one_message(acts: Predict, emotions: Predict) -> None:
    seconds = []
    for example in frozen_set("support"):
        start = time.perf_counter()
        acts([example.text]), emotions([example.text])
        seconds.append(time.perf_counter() - start)
    print(f"\nBoth models, one support message: median {1000 * statistics.median(seconds):.2f} ms")


def train_baseline(name: str, data: Path) -> tuple[Predict, Predict]:
    recipe = read_recipe(RECIPES / "act.yml")
    by_task = {"act": act_examples(recipe, training_pools(recipe, data, "train", has_act))}
    pools = training_pools(read_recipe(RECIPES / "emotion.yml"), data, "train", lambda one: "emotion" in one.labels)
    by_task["emotion"] = [one for source, pool in pools for one in draw_examples(source, pool, random.Random(0))]
    pairs = {
        task: dict.fromkeys((one.text, one.labels[task]) for one in examples) for task, examples in by_task.items()
    }
    return tuple(BASELINES[name](*zip(*pairs[task], strict=True)) for task in ("act", "emotion"))


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--baseline", choices=BASELINES)
    parser.add_argument("--emotion-model", type=Path, help="a model folder in place of the shipped tagger")
    options = parser.parse_args()
    if options.baseline:
        acts, emotions = train_baseline(options.baseline, options.data)
    else:
        acts, emotions = ActClassifier.load().predict, EmotionTagger.load(options.emotion_model, threads=1).predict
    score_acts(acts, options.data)
    score_emotions(emotions, options.data)
    score_behaviour(acts, emotions)
    time_one_message(acts, emotions)


if __name__ == "__main__":
    main()
