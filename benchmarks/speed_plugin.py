"""What the plugin costs the bot of `rasa init`: start-up, memory, a long conversation, and a turn by each interface.

The bot is trained for one epoch, and a rule answers every message with one response, which the plugin generates.
Needs the `rasa` and `serve` extras.
"""

import argparse
import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import yaml
from common import frozen_set, print_header, print_row
from latency import median_ms
from load import memory_mb
from rasa_server import BIN, Server, chat, http, run, serve

from emotion_models import Responder

RESPONSE, AUTHORED = "utter_emotional_reply", "I see."
TURNS = (20, 2000)
LONG_CHARACTERS = 600
BOTS = ("without", "with")
Events = list[dict]


def write_init_bot(folder: Path) -> Path:
    """With Rasa's default pipeline and policies, whose speed does not depend on their epochs."""
    rasa = Path(find_spec("rasa").origin).parent
    shutil.copytree(rasa / "cli/initial_project", folder, copy_function=shutil.copyfile)
    config = (rasa / "engine/recipes/config_files/default_config.yml").read_text()
    (folder / "config.yml").write_text(config.replace("epochs: 100", "epochs: 1"))
    return folder


def train_bots(folder: Path) -> dict[str, Path]:
    bot = write_init_bot(folder / "without")
    config, domain = (yaml.safe_load((bot / name).read_text()) for name in ("config.yml", "domain.yml"))
    config["pipeline"][-1]["threshold"] = 1.0  # The fallback classifier then takes every message.
    domain["responses"][RESPONSE] = [{"text": AUTHORED, "metadata": {"emotional": "generate"}}]
    rules = {
        "version": "3.1",
        "rules": [{"rule": "reply", "steps": [{"intent": "nlu_fallback"}, {"action": RESPONSE}]}],
    }
    for name, content in {"config.yml": config, "domain.yml": domain, "data/reply.yml": rules}.items():
        (bot / name).write_text(yaml.safe_dump(content, sort_keys=False))
    run(bot, "rasa", "train")
    wired = shutil.copytree(bot, folder / "with", ignore=shutil.ignore_patterns("models"))
    run(wired, "rasa-emotion", "add", ".")
    run(wired, "rasa", "train")
    return dict(zip(BOTS, (bot, wired), strict=True))


def answered(responder: Responder, texts: Iterable[str], wanted: int) -> list[str]:
    """A refusal is quicker than a reply, so only the messages that get a reply are timed."""
    found = list(islice((text for text in texts if responder.reply([text]).text), wanted))
    if len(found) < wanted:
        sys.exit(f"The responder answers only {len(found)} of the messages, and {wanted} are needed.")
    return found


def answered_messages(responder: Responder, wanted: int) -> list[str]:
    texts = sorted({example.text for name in ("support", "behaviour") for example in frozen_set(name)})
    return answered(responder, random.Random(0).sample(texts, len(texts)), wanted)


def long_messages(short: Sequence[str]) -> Iterable[str]:
    return (" ".join(random.Random(seed).choices(short, k=30))[:LONG_CHARACTERS] for seed in range(1000))


def turn_cells(reply: Callable[[str], str | None], inputs: Sequence[Sequence[str]]) -> list[str]:
    """The time for each group of texts, then how many of the replies were generated."""
    replies = []
    times = [median_ms(lambda text: replies.append(reply(text)), texts) for texts in inputs]
    return [*(f"{ms:.1f}" for ms in times), f"{sum(one not in (None, AUTHORED) for one in replies)}/{len(replies)}"]


def rest_cells(server: Server, inputs: Sequence[Sequence[str]]) -> list[str]:
    senders = count()
    return turn_cells(lambda text: chat(server, f"user-{next(senders)}", text)[0]["text"], inputs)


def one_turn(server: Server, text: str) -> Events:
    """The events that a real turn leaves in this bot's tracker."""
    chat(server, "template", text)
    events = json.loads(http(f"{server.url}/conversations/template/tracker"))["events"]
    return events[[event["event"] for event in events].index("user") :]


def late_turn_ms(server: Server, history: Events, texts: Sequence[str]) -> float:
    sender = f"history-{len(history)}"
    http(f"{server.url}/conversations/{sender}/tracker/events?include_events=NONE", history)
    return median_ms(lambda text: chat(server, sender, text), texts)


def nlg_ms(bot: Path, history: Events, texts: Sequence[str]) -> float:
    """The NLG class alone, on a tracker that Rasa has already built."""
    from rasa.shared.core.domain import Domain
    from rasa.shared.core.events import UserUttered
    from rasa.shared.core.trackers import DialogueStateTracker
    from rasa.utils.endpoints import EndpointConfig

    from rasa_emotion import EmotionalNLG

    domain, loop = Domain.load(bot / "domain.yml"), asyncio.new_event_loop()
    nlg = EmotionalNLG(EndpointConfig(seed=0), domain)
    tracker = DialogueStateTracker.from_dict("user", history, domain.slots)

    def reply(text: str) -> None:
        tracker.events.append(UserUttered(text))
        loop.run_until_complete(nlg.generate(RESPONSE, tracker, "rest"))
        tracker.events.pop()

    return median_ms(reply, texts)


def measure_starts(bots: dict[str, Path], starts: int, text: str) -> None:
    seconds, memory = defaultdict(list), defaultdict(list)
    for name, bot in [*bots.items()] * starts:
        start = time.perf_counter()
        with serve(bot) as server:
            seconds[name].append(time.perf_counter() - start)
            chat(server, "user", text)
            memory[name].append(memory_mb(server))
    print_header("`rasa run`", "Without the plugin", "With it", "Added", "Share")
    for title, figures in {"Start-up, s": seconds, "Memory after a turn, MB": memory}.items():
        before, after = (statistics.median(figures[name]) for name in BOTS)
        print_row([title, *(f"{one:.1f}" for one in (before, after, after - before)), f"{after / before - 1:.0%}"])


def measure_other_interfaces(folder: Path, inputs: Sequence[Sequence[str]]) -> None:
    def ask_action(text: str) -> str | None:
        tracker = {"sender_id": "user", "events": [{"event": "user", "text": text}]}
        body = {"next_action": "action_emotional_reply", "tracker": tracker, "domain": {"responses": {RESPONSE: []}}}
        return json.loads(http(f"{server.url}/webhook", body | {"version": "3.6.2"}))["responses"][0]["text"]

    def ask_server(text: str) -> str | None:
        return json.loads(http(f"{server.url}/reply", {"turns": [text]}))["text"]

    def ask_command(text: str) -> str | None:
        return json.loads(subprocess.check_output([BIN / "rasa-emotion", "reply", "--", text]))["reply"]

    actions = [sys.executable, "-m", "rasa_sdk", "--actions", "rasa_emotion.actions"]
    with Server(actions, folder, "/health", os.environ | {"SANIC_HOST": "127.0.0.1"}) as server:
        print_row(["Action server's webhook", *turn_cells(ask_action, inputs)])
    with Server([BIN / "rasa-emotion", "serve", "--device", "cpu"], folder, "/health") as server:
        print_row(["`rasa-emotion serve`", *turn_cells(ask_server, inputs)])
    print_row(["`rasa-emotion reply`, start-up included", *turn_cells(ask_command, [texts[:3] for texts in inputs])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=3)
    parser.add_argument("--messages", type=int, default=15)
    parser.add_argument("--late-messages", type=int, default=3, help="at each point of the long conversation")
    options = parser.parse_args()
    # A server's memory of texts cannot be cleared from here, so none of them gets a text twice.
    responder = Responder.load(seed=0)
    first, *texts = answered_messages(responder, 1 + options.messages + len(TURNS) * options.late_messages)
    short, late = texts[: options.messages], texts[options.messages :]
    inputs = short, answered(responder, long_messages(texts), options.messages)
    with tempfile.TemporaryDirectory() as folder:
        bots, late_times = train_bots(Path(folder)), {}
        measure_starts(bots, options.starts, first)
        print_header("One turn, ms", "Short message", f"{LONG_CHARACTERS} characters", "Generated")
        for name, bot in bots.items():
            with serve(bot) as server:
                turn = one_turn(server, first)
                print_row([f"REST, {name} the plugin", *rest_cells(server, inputs)])
                late_times[f"REST, {name} the plugin"] = [
                    late_turn_ms(server, turn * (turns - 1), late[at :: len(TURNS)]) for at, turns in enumerate(TURNS)
                ]
        measure_other_interfaces(Path(folder), inputs)
        late_times["The plugin's reply alone"] = [nlg_ms(bots["with"], turn * (turns - 1), short) for turns in TURNS]
    print_header("In a long conversation, ms", *(f"Turn {turns:,}" for turns in TURNS), "Ratio")
    for name, (early, later) in late_times.items():
        print_row([name, f"{early:.1f}", f"{later:.1f}", f"{later / early:.2f}"])


if __name__ == "__main__":
    main()
