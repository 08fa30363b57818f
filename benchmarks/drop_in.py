"""Checks that `rasa-emotion add` changes neither a bot's `rasa test` results nor its live replies.

It works on a copy with seeds fixed, Duckling removed, one variation of each response, and an action server whose
actions do nothing. Then it marks the response to MESSAGE in each of the three modes.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

from rasa_server import chat, http, run, serve
from ruamel.yaml import YAML

from emotion_training.corpora.user_files import read_examples

SEEDED = ("DIETClassifier", "ResponseSelector", "TEDPolicy", "UnexpecTEDIntentPolicy")
RASA = Path(find_spec("rasa").origin).parent
# Rasa averages its scores in the order of a set, which would change their last digits from run to run.
os.environ["PYTHONHASHSEED"] = "0"
yaml = YAML(typ="safe")
yaml.default_flow_style = False


class IdleActions(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(b'{"events": [], "responses": []}')

    def log_message(self, *_: object) -> None:
        pass


def make_repeatable(bot: Path, action_port: int) -> None:
    config, domain = yaml.load(bot / "config.yml"), yaml.load(bot / "domain.yml")
    for section in ("pipeline", "policies"):
        entries = config.get(section) or yaml.load(RASA / "engine/recipes/config_files/default_config.yml")[section]
        config[section] = [
            one | ({"random_seed": 1} if one["name"] in SEEDED else {})
            for one in entries
            if "Duckling" not in one["name"]
        ]
    yaml.dump(config | {"assistant_id": "drop-in"}, bot / "config.yml")
    yaml.dump(
        domain | {"responses": {name: variations[:1] for name, variations in domain["responses"].items()}},
        bot / "domain.yml",
    )
    yaml.dump({"action_endpoint": {"url": f"http://127.0.0.1:{action_port}/"}}, bot / "endpoints.yml")
    (bot / "credentials.yml").write_text("rest:\n")


def outcome(bot: Path, script: list[str], message: str) -> tuple[dict[str, object], str]:
    """Everything to compare, and the name of the response to `message`."""
    shutil.rmtree(bot / ".rasa", ignore_errors=True)  # So that every component really trains again.
    run(bot, "rasa", "train")
    # Without --stories, Rasa 3.6.21 searches its own cache too, and trips over one of TEDPolicy's files.
    run(bot, "rasa", "test", "--no-plot", "--stories", "tests")
    results = {path.name: json.loads(path.read_text()) for path in sorted((bot / "results").glob("*.json"))}
    results |= {path.name: yaml.load(path) for path in (bot / "results").glob("*.yml")}
    shutil.rmtree(bot / "results")
    with serve(bot) as server:
        results["live replies"] = [chat(server, f"script-{turn // 6}", text) for turn, text in enumerate(script)]
        chat(server, "probe", message)
        events = json.loads(http(f"{server.url}/conversations/probe/tracker"))["events"]
    if not (responses := [event["metadata"]["utter_action"] for event in events if event["event"] == "bot"]):
        sys.exit("The bot does not answer --message with a response: choose another.")
    return results, responses[0]


def show_modes(bot: Path, response: str, message: str) -> None:
    domain = yaml.load(bot / "domain.yml")
    plain = domain["responses"][response][0]
    conditions = ([{"type": "slot", "name": "reply_emotion", "value": value}] for value in ("sadness", "guilt"))
    modes = {
        "select": [plain, *({"condition": one, "text": f"Sorry about that. {plain['text']}"} for one in conditions)]
    }
    modes |= {mode: [plain | {"metadata": {"emotional": mode}}] for mode in ("preface", "generate")}
    for mode, variations in modes.items():
        yaml.dump(domain | {"responses": domain["responses"] | {response: variations}}, bot / "domain.yml")
        run(bot, "rasa", "train")
        with serve(bot) as server:
            print(f"{mode}: {chat(server, mode, message)[0]['text']}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "bot", type=Path, nargs="?", default=RASA / "cli/initial_project", help="default: the bot of `rasa init`"
    )
    parser.add_argument("--message", default="I am very sad", help="an upset message that the bot answers")
    options = parser.parse_args()
    actions = ThreadingHTTPServer(("127.0.0.1", 0), IdleActions)
    threading.Thread(target=actions.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        bot = shutil.copytree(options.bot, Path(folder, "bot"), copy_function=shutil.copyfile)
        make_repeatable(bot, actions.server_port)
        texts = sorted({example.text for example in read_examples(bot / "data/nlu.yml")}, key=lambda text: text[::-1])
        script = [text for at in range(0, len(texts), 2) for text in (texts[at], options.message)[: 1 + (at % 10 == 0)]]
        before, response = outcome(bot, script, options.message)
        run(bot, "rasa-emotion", "add", ".")
        after, _ = outcome(bot, script, options.message)
        print(f"{len(script)} live turns, {sum(map(bool, before['live replies']))} answered")
        for name in sorted(before.keys() | after.keys()):
            print(f"{name}: {'same' if before.get(name) == after.get(name) else 'DIFFERENT'}", flush=True)
        show_modes(bot, response, options.message)
    sys.exit(before != after)


if __name__ == "__main__":
    main()
