import json

import pytest

from emotion_models import InputError
from emotion_training import evaluate
from emotion_training.scores import Scores, calibration_error, precision_at_recall

NLU = """nlu:
- intent: hello
  metadata: {dialogue_act: Opening}
  examples: |
    - hello [Sam](name)
    - hi
- intent: leave
  metadata: {dialogue_act: closing}
  examples:
  - text: bye
  - text: thank you
    metadata: {dialogue_act: thanking}
- intent: unlabelled
  examples: |
    - yes
- synonym: x
  examples: |
    - y
"""


def run(folder, task, name, content):
    (folder / name).write_text(content)
    evaluate.main([task, str(folder / name), "--out", str(folder / "out")])
    return json.loads((folder / f"out/{task}-scores.json").read_text())


def test_a_labelled_file_gives_a_table_a_picture_and_the_errors(tmp_path, capsys):
    scores = run(tmp_path, "emotion", "a.csv", "Text;Emotion\nmy dog died;Sadness\nI got the job!;sadness\nno label;\n")
    assert scores["classes"]["sadness"] == pytest.approx([1, 0.5, 2 / 3, 2])
    (error,) = map(json.loads, (tmp_path / "out/emotion-errors.jsonl").read_text().splitlines())
    assert (error["text"], error["predicted"]) == ("I got the job!", "joy")
    assert (tmp_path / "out/emotion-confusion.png").read_bytes().startswith(b"\x89PNG")
    assert "accuracy 0.500" in capsys.readouterr().out


def test_nlu_yml_is_labelled_by_intent_or_by_example(tmp_path):
    scores = run(tmp_path, "act", "nlu.yml", NLU)
    assert {name: row[3] for name, row in scores["classes"].items()} == {"opening": 2, "closing": 1, "thanking": 1}
    assert scores["accuracy"] == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,emotion\nhi,joy\nhey,jyo\n", "a.csv, line 3: Unknown emotion 'jyo'"),
        ("text,mood\nhi,joy\n", "no emotion labels"),
    ],
)
def test_wrong_labels_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        run(tmp_path, "emotion", "a.csv", content)


def test_scores_by_hand():
    scores = Scores.of(["a", "a", "b", "b"], ["a", "c", "b", "a"])
    assert (scores.accuracy, scores.macro_f1) == pytest.approx((0.5, (0.5 + 2 / 3) / 2))
    assert scores.confusion == [[1, 0, 1], [1, 1, 0], [0, 0, 0]]
    assert precision_at_recall([True, False, True, False, True], [0.9, 0.8, 0.7, 0.6, 0.5], 0.6) == pytest.approx(2 / 3)
    assert calibration_error([True, False], [0.95, 0.95]) == pytest.approx(0.45)
