import random
from pathlib import Path

import pytest
import yaml
from toys import OPENERS, THINGS, write_table

from emotion_models import InputError, ReplyGenerator
from emotion_models.labels import EMOTIONS
from emotion_models.reply_filter import objection
from emotion_training import train
from emotion_training.corpora.pairs import read_pairs
from emotion_training.corpora.phrasebook import Phrasebook
from emotion_training.recipes import Source

SHIPPED = Path(__file__).parents[2] / "training/text/train/phrasebook.yml"
BOOK = {
    "win": {
        "mood": "good",
        "usual": "joy",
        "say": {"joy": ["Glad about {topic}.", "Glad."], "neutral": ["Nice."]},
    },
    "loss": {
        "mood": "bad",
        "usual": "anger",
        "say": {"anger": ["Cross that {gist}.", "Cross."], "neutral": ["Tough."]},
    },
}
ROWS = [
    (name, f"the {thing}", f"you {verb} the {thing}", f"{opener} i {verb} the {thing}")
    for name, verb in (("win", "won"), ("loss", "lost"))
    for thing in THINGS
    for opener in OPENERS
]


def source_in(folder, rows=ROWS, book=BOOK, header="situation topic gist text"):
    (folder / "book.yml").write_text(yaml.safe_dump({"situations": book}))
    write_table(folder / "situations.tsv", header, rows)
    return Source(file=folder / "situations.tsv", phrasebook=folder / "book.yml")


def test_every_shipped_situation_has_every_emotion_in_words_that_a_bot_may_say():
    for situation in Phrasebook(SHIPPED).situations.values():
        assert set(situation.say) == set(EMOTIONS)
        phrases = [*situation.then, *(phrase for group in situation.say.values() for phrase in group)]
        assert [one for one in phrases if objection(one.format(topic="your cat", gist="it rained"))] == []


def test_a_slot_that_is_empty_or_unfit_is_never_filled(tmp_path):
    source = source_in(
        tmp_path, [("loss", "", "", "oh no"), ("loss", "", "you lost the damn key", "lost the damn key")]
    )
    book, rng = Phrasebook(source.phrasebook), random.Random(0)
    pairs = list(read_pairs(source, tmp_path, None)) * 20
    assert {one.reply for pair in pairs for one in book.replies(pair, rng)} == {"Cross.", "Tough.", "Glad.", "Nice."}


def test_without_a_situation_column_an_act_or_a_risk_stands_for_it(tmp_path):
    rows = [("opening", "hello"), ("question", "why")]
    source = source_in(tmp_path, rows, {"opening": BOOK["win"]}, header="act text")
    assert [(one.text, one.labels["situation"]) for one in read_pairs(source, tmp_path, None)] == [("hello", "opening")]


@pytest.mark.parametrize(
    ("rows", "book", "message"),
    [
        ([("draw", "", "", "we drew")], BOOK, "line 2: .*among loss, win"),
        (ROWS, {"win": BOOK["win"] | {"mood": "jolly"}}, "mood"),
        (ROWS, {"win": BOOK["win"] | {"usual": "fear"}}, "'win' needs a phrase with no slot for fear"),
        (ROWS, {"win": BOOK["win"] | {"say": {"joy": ["Hi {name}.", "Hi."], "neutral": ["Hi."]}}}, "only {topic}"),
        (ROWS, ["win"], "needs `situations`"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, rows, book, message):
    with pytest.raises(InputError, match=message):
        list(read_pairs(source_in(tmp_path, rows, book), tmp_path, None))


def test_a_generator_learns_situations_obeys_one_that_it_is_told_and_keeps_them_when_fine_tuned(project):
    source_in(project.folder)
    sources = [{"file": "situations.tsv", "phrasebook": "book.yml"}]
    train.main(project.recipe("phrased", sources=sources, optimiser={"epochs": 12}))
    generator, messages = ReplyGenerator.load(project.model("phrased")), [["so i won the key"], ["ok i lost the pen"]]
    names = generator.situations.names
    assert [names[row.argmax()] for row in generator.situation_chances(messages)] == ["win", "loss"]
    assert generator.generate(messages, "neutral") == ["Nice.", "Tough."]
    told = generator.sample(messages, ["neutral"] * 2, 4, 0, [names.index("loss"), names.index("win")])
    assert [max(group, key=lambda one: one.score).text for group in told] == ["Tough.", "Nice."]

    train.main(project.recipe("tuned", lstm=None, start_from="phrased", optimiser={"learning_rate": 1e-4}))
    tuned = ReplyGenerator.load(project.model("tuned"))
    assert [tuned.situations.names[row.argmax()] for row in tuned.situation_chances(messages)] == ["win", "loss"]
