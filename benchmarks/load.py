"""Holds many conversations at once with the demo bot under `rasa run`, checking every reply and watching memory."""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rasa_server import Server, chat, run, serve

# Each piece of news with what marks a reply in the wrong tone, which is how a crossed generated reply would show.
NEWS = {
    "my dog died last night": "ongratulations",
    "I just got promoted!": "sorry",
    "I failed my exam": "ongratulations",
}
STORE = "tracker_store: {type: SQL, dialect: sqlite, db: trackers.db}\n"


def converse(server: Server, user: int, until: float) -> list[tuple[float, str]]:
    """Each turn's seconds and outcome. Short conversations follow one another, each with its own order number."""
    rng, turns = random.Random(user), []
    while time.monotonic() < until:
        number = str(rng.randrange(100_000, 1_000_000))
        news = rng.choice(list(NEWS))
        for text, expected in (
            ("hello", "Hello!"),
            (news, ""),
            ("track my order", "order number"),
            (number, number),
            ("bye", "Goodbye"),
        ):
            start = time.monotonic()
            replies = chat(server, f"{user}-{number}", text)
            said = " ".join(reply["text"] for reply in replies)
            is_own = len(replies) == 1 and replies[0]["recipient_id"] == f"{user}-{number}" and expected in said
            outcome = "lost" if not replies else "crossed" if not is_own or NEWS.get(text, "\0") in said else "ok"
            turns.append((time.monotonic() - start, "authored" if "good answer" in said else outcome))
    return turns


def memory_mb(server: Server) -> int:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        run(folder, "rasa-emotion", "init", ".")
        # Rasa's default store keeps every conversation in memory, which would hide a leak.
        (folder / "endpoints.yml").write_text((folder / "endpoints.yml").read_text() + STORE)
        run(folder, "rasa", "train")
        with serve(folder) as server, ThreadPoolExecutor(options.users) as pool:
            until = time.monotonic() + options.seconds
            futures = [pool.submit(converse, server, user, until) for user in range(options.users)]
            for tenth in range(1, 11):
                time.sleep(options.seconds / 10)
                print(f"{tenth * options.seconds // 10} s: {memory_mb(server)} MB", flush=True)
            seconds, outcomes = zip(*(turn for future in futures for turn in future.result()), strict=True)
    counts = ", ".join(f"{outcomes.count(outcome)} {outcome}" for outcome in ("ok", "authored", "lost", "crossed"))
    print(f"{len(outcomes)} turns: {counts}; median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
