import random
from pathlib import Path

import pytest

from emotion_models import InputError
from emotion_training.corpora import acts, emotions
from emotion_training.corpora.example import Example
from emotion_training.corpora.sources import training_pools
from emotion_training.mixed_messages import mixed_messages
from emotion_training.recipes import Recipe, read_recipe

RECIPES = sorted((Path(__file__).parents[2] / "training/recipes").glob("*.yml"))


def write(folder, name, content):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(content)


@pytest.mark.parametrize(
    ("tag", "text", "act"),
    [
        ("sd", "", "statement"),
        ("sv^e", "", "statement"),
        ("qy^d", "", "question"),
        ("qrr", "", "question"),
        ("qr", "", None),
        ("b", "", None),
        ("ba", "", "appreciation"),
        ("fp", "", "opening"),
        ("fc", "Bye.", "closing"),
        ("fc", "Thanks for calling.", "thanking"),
        ("ft", "", "thanking"),
    ],
)
def test_the_swda_map(tag, text, act):
    assert acts.swda_act(tag, text) == act


def test_swda_loses_its_markup_and_joins_interrupted_utterances(tmp_path):
    rows = [
        'sd,A,"{D Well, } [ we, + we ] bought <laughter> a --"',
        "b,B,Uh-huh. /",
        "+,A,-- red kayak. /",
        "qy,B,Is it (( fast ))? /",
    ]
    write(
        tmp_path,
        "acts/swda/swda/sw00utt/sw_1.utt.csv",
        "conversation_no,act_tag,caller,text\n" + "".join(f"4325,{row}\n" for row in rows),
    )
    assert list(acts.swda(tmp_path, "train")) == [
        Example("Well, we, we bought a red kayak.", {"act": "statement"}, group="4325"),
        Example("Is it fast?", {"act": "question"}, group="4325"),
    ]
    assert list(acts.swda(tmp_path, "test")) == []


def test_the_cbet_subset_holds_out_every_tenth_line(tmp_path):
    write(tmp_path, "emotion/cbet/CBET-single-medium.txt", "".join(f"line {number}\t\t7\n" for number in range(1, 21)))
    assert list(emotions.cbet(tmp_path, "test")) == [
        Example(f"line {number}", {"emotion": "disgust"}) for number in (10, 20)
    ]
    assert len(list(emotions.cbet(tmp_path, "train"))) == 16


def test_the_official_cbet_is_read_by_column_name(tmp_path):
    header = "id,text,guilt,disgust,thankfulness,surprise,sadness,love,joy,fear,anger\n"
    write(tmp_path, "emotion/cbet/CBET.csv", header + '1,"oh, my",1,0,0,0,0,0,1,0,0\n')
    assert list(emotions.cbet(tmp_path, "dev")) == [Example("oh, my", {"emotion": "joy"}, more_emotions=("guilt",))]
    write(tmp_path, "emotion/cbet/CBET.csv", header + "1,cut short,1\n")
    with pytest.raises(InputError, match=r"CBET\.csv, line 2"):
        list(emotions.cbet(tmp_path, "dev"))


def test_a_goemotions_comment_has_an_emotion_only_if_all_its_labels_agree(tmp_path):
    write(tmp_path, "emotion/goemotions/emotions.txt", "anger\nannoyance\ncuriosity\njoy\n")
    write(tmp_path, "emotion/goemotions/test.tsv", "a\t0,1\tx\nb\t0,2\tx\nc\t0,3\tx\n")
    assert [one.labels.get("emotion") for one in emotions.goemotions(tmp_path, "test")] == ["anger", None, None]


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(InputError, match=r"CBET\.csv is missing"):
        list(emotions.cbet(tmp_path, "train"))


def test_held_out_text_is_kept_out_of_training(tmp_path):
    write(tmp_path, "train.tsv", "text\nWhere is my red kayak?\nwhere is my blue kayak\n")
    write(tmp_path, "test.tsv", "text\nwhere is my red kayak\n")
    recipe = Recipe(kind="act", sources=[{"file": tmp_path / "train.tsv"}], held_out=[{"file": tmp_path / "test.tsv"}])
    assert [one.text for one in training_pools(recipe, tmp_path, "train")[0][1]] == ["where is my blue kayak"]


def test_a_mixed_message_takes_the_act_that_needs_an_answer():
    parts = [
        Example("hello", {"act": "opening"}),
        Example("thanks", {"act": "thanking"}),
        Example("is it open", {"act": "question"}),
    ]
    messages = mixed_messages(parts, 30, random.Random(0))
    assert len(messages) == 30
    assert all(one.labels["act"] == ("question" if "open" in one.text else "thanking") for one in messages)


@pytest.mark.parametrize("path", RECIPES, ids=lambda path: path.stem)
def test_every_recipe_is_valid_and_its_files_exist(path):
    recipe = read_recipe(path)
    assert recipe.sources
    assert all(source.file.is_file() for source in recipe.sources + recipe.held_out if source.file)
    assert all("test" not in source.file.parent.name for source in recipe.sources if source.file)
