from pathlib import Path

import pytest

from emotion_models import ActClassifier, EmotionTagger, ModelError
from emotion_models.adaptation import adapt
from emotion_models.folder import ModelFolder
from emotion_models.labelled_files import read_rows

TEXT = Path(__file__).parents[2] / "training/text"


def texts_of(path):
    return [row.cells["text"] for row in read_rows(TEXT / path)]


def share_named(model, texts, names):
    return sum(one.name == name for one, name in zip(model.predict(texts), names, strict=True)) / len(texts)


@pytest.mark.parametrize(
    ("model_class", "label", "known"),
    [(EmotionTagger, "confusion", "support"), (ActClassifier, "apology", "chat_acts")],
)
def test_twenty_examples_teach_a_label_and_the_rest_stays(model_class, label, known):
    examples = [row.cells["text"] for row in read_rows(TEXT / "test/new_labels.tsv") if row.cells["label"] == label]
    taught, unseen = examples[:20], examples[20:]
    folder = ModelFolder.read(model_class.KIND)
    before, after = model_class(folder), model_class(adapt(folder, taught, [label] * 20))
    assert share_named(after, unseen, [label] * len(unseen)) >= 0.7
    others = texts_of(f"test/{known}.tsv")
    assert share_named(after, others, [one.name for one in before.predict(others)]) >= 0.97


def test_examples_correct_an_existing_label_and_leave_risk_alone(tagger):
    texts = ["code purple at the till", "we have a code purple", "another code purple today"]
    adapted = EmotionTagger(adapt(ModelFolder.read("emotion"), texts, ["fear"] * 3))
    assert "fear" not in {one.name for one in tagger.predict(texts)}
    assert {one.name for one in adapted.predict(texts)} == {"fear"}
    assert [one.risk for one in adapted.read(texts)] == [one.risk for one in tagger.read(texts)]


def test_a_model_with_nothing_to_rehearse_is_refused():
    with pytest.raises(ModelError, match="cannot be adapted"):
        adapt(ModelFolder.read("act").updated({"rehearsal.json": b"[]"}), ["hi"], ["opening"])
