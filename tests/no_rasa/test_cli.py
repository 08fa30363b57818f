import json
import subprocess
import sys
from pathlib import Path

import pytest

from rasa_emotion.cli import main

COMMAND = Path(sys.executable).with_name("rasa-emotion")


def records(capsys, *arguments):
    main(list(map(str, arguments)))
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_tag_writes_json_lines_in_a_pipe():
    output = subprocess.check_output([COMMAND, "tag"], input="\ufeffmy dog died\r\n\r\nthanks!\n".encode())
    tags = [
        (one["text"], one["dialogue_act"]["name"], one["emotion"]["name"])
        for one in map(json.loads, output.splitlines())
    ]
    assert tags == [("my dog died", "statement", "sadness"), ("thanks!", "thanking", "thankfulness")]


@pytest.mark.parametrize(("name", "content"), [("a.txt", "hi, you\n\nbye\n"), ("a.csv", "id;Text\n1;hi, you\n2;bye\n")])
def test_tag_reads_a_file(tmp_path, capsys, name, content):
    (tmp_path / name).write_text(content)
    assert [one["text"] for one in records(capsys, "tag", "-f", tmp_path / name)] == ["hi, you", "bye"]


def test_a_terminal_gets_a_table_in_which_text_stays_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    main(["tag", "[red]hi\x1b[2J"])
    output = capsys.readouterr().out
    assert "dialogue_act" in output
    assert "[red]hi [2J" in output


def test_reply_answers_or_says_why_not(capsys, responder):
    sad, crisis = records(capsys, "reply", "--seed", "0", "my dog died", "I want to kill myself")
    assert (sad["reply"], sad["emotion"]) == (responder.reply(["my dog died"]).text, "sadness")
    assert (crisis["reply"], crisis["declined"]) == (None, "crisis")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["reply", "-e", "glee", "hi"], "Unknown emotion 'glee'"),
        (["reply", "--seed", "-1", "hi"], "whole number"),
        (["tag", "-f", "nowhere.txt"], "Cannot read nowhere.txt"),
        (["tag", "--act-model", "nowhere", "hi"], "not a model folder"),
    ],
)
def test_a_mistake_gets_one_sentence(arguments, message):
    with pytest.raises(SystemExit, match=message):
        main(arguments)


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "domain.yml").write_text("mine")
    with pytest.raises(SystemExit, match="already exists"):
        main(["init", str(tmp_path)])
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("domain.yml", "mine")]


def test_help_imports_nothing_heavy():
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "--help"], capture_output=True, text=True, check=True
    )
    assert "report" in imports.stdout
    assert not {"rasa", "torch", "numpy"} & {line.split()[-1] for line in imports.stderr.splitlines()}
