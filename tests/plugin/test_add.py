from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from rasa_emotion.cli import main
from rasa_emotion.wiring import yaml_edit

OURS = [f"rasa_emotion.{name}" for name in ("DialogueActClassifier", "EmotionTagger", "EmotionResponseSelector")]
FILES = {
    "config.yml": "language: en-US  # mine\npipeline:\n    -   name: 'KeywordIntentClassifier'  # quick\n"
    "\n# Core\npolicies:\n- name: MemoizationPolicy\n",
    "domain.yml": 'version: "3.1"\nintents: [no, greet]\nforms:\n  name_form:\n    required_slots:\n    - name\n'
    "# the end",
    "endpoints.yml": "# nothing yet\n",
}


def write(folder, files):
    for name, text in files.items():
        if text is not None:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(text.encode())


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode() for path in folder.rglob("*") if path.is_file()
    }


def add(folder, *options, **changes):
    write(folder, FILES | {name.replace("_", "."): text for name, text in changes.items()})
    main(["add", str(folder), *options])
    return {name: yaml.safe_load(text) for name, text in snapshot(folder).items()}


def test_add_only_inserts_lines_and_changes_nothing_the_second_time(tmp_path, capsys):
    files = add(tmp_path)
    assert [entry["name"] for entry in files["config.yml"]["pipeline"]] == ["KeywordIntentClassifier", *OURS]
    assert list(files["domain.yml"]["slots"]) == ["dialogue_act", "emotion", "risk", "reply_emotion"]
    assert files["endpoints.yml"] == {"nlg": {"type": "rasa_emotion.EmotionalNLG"}}
    after = snapshot(tmp_path)
    for name, text in FILES.items():
        assert [line for line in after[name].splitlines() if line in text.splitlines()] == text.splitlines()
    assert "+    - name: rasa_emotion.EmotionTagger" in capsys.readouterr().out
    main(["add", str(tmp_path)])
    assert (snapshot(tmp_path), capsys.readouterr().out) == (after, "Nothing to change.\n")


def test_a_dry_run_shows_the_diff_and_writes_nothing(tmp_path, capsys):
    add(tmp_path, "--dry-run", "--crisis")
    assert snapshot(tmp_path) == FILES
    assert "+++ b/data/rasa_emotion.yml" in capsys.readouterr().out


def test_a_failed_write_leaves_every_file_as_it_was(tmp_path, monkeypatch):
    replace = Path.replace
    monkeypatch.setattr(
        Path, "replace", lambda new, path: replace(new / "x" if path.name == "rasa_emotion.yml" else new, path)
    )
    with pytest.raises(SystemExit):
        add(tmp_path, "--crisis", endpoints_yml=None)
    assert snapshot(tmp_path) == {name: FILES[name] for name in ("config.yml", "domain.yml")}


def test_windows_files_stay_windows_files(tmp_path):
    add(tmp_path, config_yml="\ufeff" + FILES["config.yml"].replace("\n", "\r\n"))
    text = snapshot(tmp_path)["config.yml"]
    assert text.startswith("\ufefflanguage")
    assert text.count("\n") == text.count("\r\n") == FILES["config.yml"].count("\n") + 3


@pytest.mark.parametrize(
    "config", ["language: en\n", "pipeline:\n# # chosen by Rasa\n#   - name: X\npolicies: null\n", "pipeline: null\n"]
)
def test_an_automatic_pipeline_is_spelled_out_first(tmp_path, config):
    names = [entry["name"] for entry in add(tmp_path, config_yml=config)["config.yml"]["pipeline"]]
    assert (names[0], names[-3:]) == ("WhitespaceTokenizer", OURS)
    assert "DIETClassifier" in names


def test_a_domain_folder_with_a_slot_name_taken(tmp_path):
    write(
        tmp_path,
        {"domain/deep.yml": "slots:\n  emotion: {type: bool, mappings: []}\nforms:\n  f: {required_slots: []}\n"},
    )
    files = add(tmp_path, "--handoff", domain_yml=None)
    assert list(files["domain/rasa_emotion.yml"]["slots"]) == [
        "dialogue_act",
        "detected_emotion",
        "risk",
        "reply_emotion",
    ]
    assert files["config.yml"]["pipeline"][2]["slots"] == {"emotion": "detected_emotion"}
    assert files["domain/deep.yml"]["forms"]["f"]["ignored_intents"] == ["user_is_angry"]


def test_an_existing_nlg_entry_is_left_alone(tmp_path, capsys):
    assert add(tmp_path, endpoints_yml="nlg:\n  url: mine\n")["endpoints.yml"] == {"nlg": {"url": "mine"}}
    assert "action_emotional_reply" in capsys.readouterr().out


def test_the_crisis_route_goes_first_even_when_added_later(tmp_path):
    add(tmp_path, "--handoff")
    main(["add", str(tmp_path), "--crisis"])
    after = snapshot(tmp_path)
    config = yaml.safe_load(after["config.yml"])
    assert [route["intent"] for route in config["pipeline"][-1]["routes"]] == ["user_in_crisis", "user_is_angry"]
    assert config["policies"][-1] == {"name": "RulePolicy", "enable_fallback_prediction": False}
    main(["add", str(tmp_path), "--crisis", "--handoff"])
    assert snapshot(tmp_path) == after


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"config_yml": None}, "config.yml does not exist"),
        ({"config_yml": "language: de\n"}, "only English"),
        ({"config_yml": "pipeline: old_name\n"}, "should be a list"),
        ({"domain_yml": "slots: [\n"}, "domain.yml is not valid YAML.*line"),
        ({"domain_yml": "slots: &a {x: 1}\nother: *a\n"}, "nothing was changed"),
    ],
)
def test_a_bot_that_cannot_be_edited_is_left_untouched(tmp_path, changes, message):
    with pytest.raises(SystemExit, match=message):
        add(tmp_path, **changes)
    assert "rasa_emotion" not in "".join(snapshot(tmp_path).values())


VALUES = st.recursive(
    st.text("ab #:-\n", min_size=1, max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xyz"), inner, max_size=3),
    max_leaves=6,
)


@given(
    st.lists(VALUES, max_size=3), VALUES, st.sampled_from([True, False, None]), st.sampled_from([2, 4]), st.booleans()
)
def test_appending_to_any_layout_adds_exactly_that(items, other, flow, indent, at_start):
    text = yaml.safe_dump({"list": items, "other": other}, default_flow_style=flow, indent=indent)
    edited = yaml.safe_load(yaml_edit.append(text, ["list"], "- name: new\n", at_start=at_start))
    assert edited == {"list": [{"name": "new"}, *items] if at_start else [*items, {"name": "new"}], "other": other}
