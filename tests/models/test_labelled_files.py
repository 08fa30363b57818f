import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotion_models import InputError
from emotion_models.labelled_files import label_name, read_rows

ROWS = [("hello, you", "joy"), ('it says "no"; why', "anger")]
CLEAN = 'text,emotion\n"hello, you",joy\n"it says ""no""; why",anger\n'


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(row.cells["text"], label_name(row.cells["emotion"])) for row in read_rows(folder / name)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("mark.CSV", "\ufeff" + CLEAN),
        ("crlf.csv", CLEAN.replace("\n", "\r\n")),
        ("cr.csv", CLEAN.replace("\n", "\r")),
        ("case.csv", CLEAN.replace("text,emotion", " Text , EMOTION").replace("joy", " Joy ")),
        ("blank.csv", "\n" + CLEAN.replace("joy\n", "joy\n\n,\n") + " , \n"),
        ("title.csv", "Labels for March\n\n" + CLEAN),
        ("joined.csv", CLEAN.replace("joy\n", "joy\ntext,emotion\n")),
        ("semicolons.csv", 'sep=;\nemotion;text\njoy;hello, you\nanger;"it says ""no""; why"\n'),
        ("bare.tsv", 'text\temotion\nhello, you\tjoy\nit says "no"; why\tanger'),
        (
            "lines.jsonl",
            "\ufeff" + "\r\n\r\n".join(json.dumps({"Text": text, "Emotion": label}) for text, label in ROWS),
        ),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name, content):
    assert read(tmp_path, name, content) == ROWS


def test_a_quote_that_opens_a_tsv_cell_swallows_no_rows(tmp_path):
    content = 'text\temotion\n"soon" they said\tanger\n"never closed\tjoy\nhi\tneutral\n'
    assert read(tmp_path, "a.tsv", content) == [
        ('"soon" they said', "anger"),
        ('"never closed', "joy"),
        ("hi", "neutral"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "line 1: expected a header"),
        ("a.csv", "hello,joy\n", "line 1: expected a header"),
        ("a.csv", "text,emotion,Emotion\n", "line 1: .*two columns named 'emotion'"),
        ("a.csv", "text,emotion\nhi,joy\nhello, you,joy\n", "line 3: 3 cells"),
        ("a.csv", 'text,emotion\n"a\nb",joy\n"hi,joy\nyo,joy\n', "line 4: a double quote"),
        ("a.csv", "text,emotion\ncafé,joy\n".encode("cp1252"), "line 2: .*UTF-8"),
        ("a.csv", CLEAN.encode("utf-16-le"), "line 1: .*UTF-8"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2: expected one JSON object"),
        ("a.jsonl", '["a"]\n', 'line 1: .*"text"'),
        ("a.xlsx", "PK", "ending in .csv"),
    ],
)
def test_anything_else_is_named_with_its_line_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


@given(
    st.lists(st.text('ab ,;\t"\n|é😀', max_size=12).map(lambda text: f"x{text}"), max_size=5), st.sampled_from(",;\t")
)
def test_whatever_a_spreadsheet_writes_reads_back(tmp_path_factory, texts, delimiter):
    rows = [(text, "joy") for text in texts]
    content = io.StringIO()
    csv.writer(content, delimiter=delimiter).writerows([("text", "emotion"), *rows])
    assert read(tmp_path_factory.getbasetemp(), "any.csv", content.getvalue()) == rows


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "Customer Says,Mood\nhi,joy\n"), ("a.jsonl", '{"Customer Says": "hi", "Mood": "joy"}')],
)
def test_columns_may_have_names_of_their_own(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (row,) = read_rows(tmp_path / name, {"text": "Customer Says", "emotion": "Mood"})
    assert (row.cells["text"], row.cells["emotion"]) == ("hi", "joy")
