import gzip
import json
import lzma
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from toys import GENERATOR

from emotion_models import InputError
from emotion_training.corpora.pairs import clean_pairs, read_pairs
from emotion_training.recipes import GeneratorRecipe, Source, read_recipe

SPLITS = ("train", "dev", "test")
FILM = """<?xml version="1.0" encoding="utf-8"?>
<document>
  <s id="1"><time id="T1S" value="00:00:01,000" /><w>-</w>
    <w>Where</w><w>'s</w><w>Zoë</w><w>?</w></s>
  <s id="2"><w>I'</w><w>il</w><w>look</w><w>.</w></s>
  <s id="3">[door slams]</s>
  <s id="4">Tom &amp; I saw her.</s>
  <s id="5">Good (sighs).</s>
</document>"""
FILM_PAIRS = [("Where's Zoë?", "I'll look."), ("Tom & I saw her.", "Good.")]
USER_PAIRS = [("hi, it broke", "Oh no."), ("thanks", "Any time.")]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def pairs(path, split=None, **source):
    return [(one.text, one.reply) for one in read_pairs(Source(file=path, **source), path.parent, split)]


def film(*lines):
    return f"<document>{''.join(f'<s>{line}</s>' for line in lines)}</document>"


def test_opus_xml_is_read_from_a_file_a_folder_or_an_archive(tmp_path):
    plain = write(tmp_path / "FILM.XML", FILM)
    packed = write(tmp_path / "en/1999/12_34_56_a_film.xml.gz", gzip.compress(FILM.encode()))
    write(tmp_path / "en/1999/._12_34_56_a_film.xml.gz", b"\0\5\26\7")
    write(tmp_path / "en/README", "Not a film.")
    archives = [shutil.make_archive(tmp_path / "all", kind, tmp_path, "en") for kind in ("zip", "gztar")]
    for path in (plain, packed, tmp_path / "en", *archives):
        assert pairs(tmp_path / path, format="opus") == FILM_PAIRS


@pytest.mark.parametrize(
    ("names", "n_films"),
    [
        (["1999/12_34_56_a.xml", "1999/12_78_90_a.xml", "1999/13_34_57_b.xml"], 2),
        (["1999/133093/1.xml", "1999/133093/2.xml", "1999/133094/3.xml"], 2),
        (["episode_1.xml", "episode_2.xml", "2001/a.xml", "2001/b.xml", "2002/a.xml"], 5),
    ],
)
def test_each_film_is_read_once(tmp_path, names, n_films):
    for name in names:
        write(tmp_path / name, film("One.", "Two."))
    assert pairs(tmp_path, format="opus") == [("One.", "Two.")] * n_films


def test_the_named_corpora_are_found_in_the_data_folder(tmp_path):
    home = tmp_path / "dialogue/opensubtitles"
    record = {"file": "en/1999/1_2_3_a.xml.gz", "s": [[0, 1, "Hello ."], [1, 2, "- Hi !"]]}
    write(home / "v1_en/opensubtitles_v1_en.jsonl.xz", lzma.compress(json_lines(record).encode()))
    write(home / "jiwei_li/movie_25000", "hello\n.\nit\n's\nme\n")
    write(home / "jiwei_li/t_given_s_train.txt", "1 2|3 4 5\n\n5|1\n")
    expected = {"opensubtitles": [("Hello.", "Hi!")], "opensubtitles_li": [("hello.", "it's me"), ("me", "hello")]}
    for corpus, found in expected.items():
        assert [(one.text, one.reply) for one in read_pairs(Source(corpus=corpus), tmp_path, None)] == found


def test_plain_lines_pair_up_until_a_blank_line(tmp_path):
    path = write(tmp_path / "a.txt", "\ufeffOne .\r\n- Two\r\nThree\r\n\r\nFour\r\nFive")
    assert pairs(path, format="lines") == [("One.", "Two"), ("Two", "Three"), ("Four", "Five")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'text,reply\n"hi, it broke",Oh no.\nunanswered,\nthanks,Any time.\n'),
        ("a.csv", "\ufeffOur chats\r\nMessage;Reply 1;Reply 2\r\nhi, it broke;Oh no.;\r\n;;\r\nthanks;;Any time.\r\n"),
        ("a.jsonl", json_lines(*({"text": text, "reply": reply} for text, reply in USER_PAIRS))),
        ("a.jsonl", json_lines(*({"text": text, "reply": reply, "turns": 2} for text, reply in USER_PAIRS))),
        ("a.jsonl", "\n" + json_lines({"turns": []}, *({"turns": pair} for pair in USER_PAIRS))),
        ("a.tsv", "dialogue\ttext\n1\thi, it broke\n2\tthanks\n1\tOh no.\n2\tAny time.\n"),
        *(
            (
                "a.csv",
                f"Conversation ID;{column};Text\n7;bot;Hello!\n7;User;hi,\n7;user;\n7;user;it broke\n7;Agent;Oh no.\n"
                "7;customer;thanks\n7;assistant;Any time.\n",
            )
            for column in ("Speaker", "Role")
        ),
    ],
)
def test_a_users_dialogues_are_read_in_every_layout(tmp_path, name, content):
    assert pairs(write(tmp_path / name, content)) == USER_PAIRS


def test_columns_can_be_renamed_and_earlier_turns_are_kept(tmp_path):
    path = write(tmp_path / "a.csv", "earlier_text,earlier_reply,text,answer\none,two,three,four\n")
    for n_turns, earlier in ((1, ()), (2, ("two",)), (5, ("one", "two"))):
        (one,) = read_pairs(Source(file=path, columns={"reply": "answer"}), tmp_path, None, n_turns)
        assert (one.earlier, one.text, one.reply) == (earlier, "three", "four")


@pytest.mark.parametrize("layout", ["films", "turn lists", "turn rows", "pair rows"])
def test_splits_keep_each_dialogue_whole_though_all_open_alike(tmp_path, layout):
    dialogues = {number: ["hi", f"{number} a", f"{number} b", f"{number} c"] for number in range(400)}
    path, source = tmp_path / "a.jsonl", {}
    if layout == "films":
        path, source = tmp_path / "a.zip", {"format": "opus"}
        with zipfile.ZipFile(path, "w") as archive:
            for number, turns in dialogues.items():
                archive.writestr(f"en/1999/{number}/1.xml", film(*turns))
    elif layout == "turn lists":
        write(path, json_lines(*({"turns": turns} for turns in dialogues.values())))
    else:
        rows = (
            {"dialogue": number, "text": text} | ({"reply": reply} if layout == "pair rows" else {})
            for number, turns in dialogues.items()
            for text, reply in zip(turns, [*turns[1:], ""], strict=True)
        )
        write(path, json_lines(*rows))
    found = [{int(reply.split()[0]) for _, reply in pairs(path, split, **source)} for split in SPLITS]
    assert sorted(number for numbers in found for number in numbers) == list(dialogues)
    assert [len(numbers) / 400 for numbers in found] == pytest.approx([0.9, 0.05, 0.05], abs=0.03)


def test_plain_lines_are_split_in_stretches_that_share_no_line(tmp_path):
    path = write(tmp_path / "a.txt", "\n".join(map(str, range(40_000))))
    found = [{int(line) // 1000 for pair in pairs(path, split, format="lines") for line in pair} for split in SPLITS]
    assert all(found)
    assert sorted(number for numbers in found for number in numbers) == list(range(40))


def test_cleaning_drops_duplicates_short_pairs_and_what_an_assistant_may_not_say(tmp_path):
    rows = ["it broke;Oh no.", "It broke!;Oh, no.", "hi;Hello there.", "it works;My wife agrees."]
    path = write(tmp_path / "a.csv", "\n".join(["text;reply", *rows]))

    def kept(**changes):
        recipe = GeneratorRecipe(**GENERATOR | {"sources": [{"file": path}]} | changes)
        return [rows.index(f"{one.text};{one.reply}") for _, one in clean_pairs(recipe, tmp_path, None)]

    assert kept() == [0, 2]
    assert kept(drop_duplicates=False) == [0, 1, 2]
    assert kept(min_words=2, as_assistant=False) == [0, 3]


@pytest.mark.parametrize(
    ("name", "form", "content", "message"),
    [
        ("a.xml", "opus", FILM[:150], r" is .*cut short.*line 4"),
        ("a.xml.gz", "opus", gzip.compress(FILM.encode())[:-20], " is .*cut short"),
        ("a.jsonl", "opus", '{"file": "a", "s": []}\n{"file": "b", "s": [[0, 1', ", line 2 is"),
        ("a.jsonl", "opus", '{"file": "a", "s": [[0, 1, null]]}', ", line 1 is"),
        ("a.txt", "lines", "", " holds no dialogue"),
        ("a.csv", "table", "text,reply\n", " holds no dialogue"),
        ("a.txt", "opus", "hi", ": expected a folder"),
        ("a.txt", "lines", b"one\ncaf\xe9\n", ", line 2: this is not UTF-8"),
        ("a.txt.xz", "lines", lzma.compress(b"one\n" * 9000)[:-20], r" after line \d+"),
        ("a.txt", "token_ids", "1|2\n1 2", r", line 2: expected `ids\|ids`"),
        ("a.txt", "token_ids", "1|2\n1|", ", line 2: expected"),
        ("a.txt", "token_ids", "1|3\n", ", line 1: .* from 1 to 2"),
        ("a.txt", "token_ids", "0|1\n", ", line 1: .* from 1 to 2"),
        ("a.jsonl", "table", '{"turns": ["a", "b"]}\n{"turns": ["a", "b', ", line 2: expected"),
        ("a.jsonl", "table", '{"turns": [{"text": "a"}]}', ", line 1: .*list of strings"),
        ("a.csv", "table", 'text,reply\na,b\nc,"cut sh', ", line 3: a double quote"),
        ("a.csv", "table", "text,reply\n,b\n", ", line 2: the text is empty"),
        ("a.csv", "table", "text,answer\na,b\n", ": expected a `reply` column"),
        ("a.csv", "table", "dialogue,text\n1,a\n,b\n", ", line 3: 'dialogue' is empty"),
        ("a.csv", "table", "dialogue,speaker,text\n1,user,a\n1,Sam,b\n", ", line 3: the speaker must be"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_malformed_corpus_is_named_with_the_place(tmp_path, name, form, content, message):
    path = write(tmp_path / name, content)
    with pytest.raises(InputError, match=re.escape(str(path)) + message):
        pairs(path, format=form, vocabulary=write(tmp_path / "words", "yes\nno\n"))


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_a_broken_archive_or_member_is_named(tmp_path, kind):
    write(tmp_path / "en/a.xml", FILM)
    write(tmp_path / "en/b.xml", FILM[:150])
    path = tmp_path / shutil.make_archive(tmp_path / "all", kind, tmp_path, "en")
    with pytest.raises(InputError, match=rf"{path.name}, member en/b\.xml is .*line 4"):
        pairs(path, format="opus")
    write(path, path.read_bytes()[:250])
    with pytest.raises(InputError, match=rf"{path.name}.* cut short"):
        pairs(path, format="opus")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"corpus": "subtitles"}, "Unknown corpus 'subtitles': choose from opensubtitles"),
        ({"corpus": "opensubtitles"}, r"en\.zip is missing"),
        ({"file": "a.txt", "format": "token_ids"}, "needs `vocabulary`"),
    ],
)
def test_a_source_that_cannot_be_read_says_why(tmp_path, source, message):
    with pytest.raises(InputError, match=message):
        list(read_pairs(Source(**source), tmp_path, None))


@pytest.mark.parametrize("source", [{}, {"corpus": "sgd", "file": "a.csv"}])
def test_a_recipe_is_refused_unless_each_source_has_one_origin(project, source):
    with pytest.raises(InputError, match=r"toy\.yml: each source needs either `corpus` or `file`"):
        read_recipe(Path(project.recipe(sources=[source])[0]))
