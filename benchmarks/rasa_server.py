"""Runs Rasa's command line for the benchmarks, with the tests' own server helper."""

import json
import os
import subprocess
import sys
from pathlib import Path

from common import ROOT

sys.path.append(str(ROOT / "tests/plugin"))
from bots import BIN, Server, http

os.environ["RASA_TELEMETRY_ENABLED"] = "false"


def run(folder: Path, program: str, *arguments: str) -> None:
    done = subprocess.run([BIN / program, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)


def serve(folder: Path) -> Server:
    return Server([BIN / "rasa", "run", "-i", "127.0.0.1", "--enable-api"], folder, "/status")


def chat(server: Server, sender: str, text: str) -> list[dict]:
    return json.loads(http(f"{server.url}/webhooks/rest/webhook", {"sender": sender, "message": text}))
