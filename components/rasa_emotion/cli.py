"""The `rasa-emotion` command. Each subcommand is imported only when it runs, which keeps `--help` quick."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path


def _add_input(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "texts", nargs="*", default=[], metavar="TEXT", help="messages; by default, the lines of standard input"
    )
    source.add_argument(
        "-f", "--file", type=Path, help="a CSV, TSV or JSON Lines file with a `text` column, or one message a line"
    )
    parser.add_argument("--json", action="store_true", help="write JSON Lines on a terminal too")


def _add_device(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--device", default=default, help="cpu, cuda, cuda:N or auto (default: %(default)s)")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rasa-emotion", description="Dialogue acts, emotions and emotional replies for Rasa."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    tag = command("tag", "tag messages with their act, emotion and risk")
    _add_input(tag)
    tag.add_argument("--act-model", type=Path, metavar="FOLDER", help="default: the shipped model")
    tag.add_argument("--emotion-model", type=Path, metavar="FOLDER", help="default: the shipped model")
    tag.add_argument("--min-confidence", type=float, metavar="P", help="below this, the emotion is neutral")
    _add_device(tag, "cpu")

    reply = command("reply", "generate a reply to each message")
    _add_input(reply)
    reply.add_argument("-e", "--emotion", help="the reply's emotion; by default, one that suits the message")
    reply.add_argument("--model", type=Path, metavar="FOLDER", help="default: the shipped generator")
    reply.add_argument("--seed", type=int, help="makes the replies repeatable")
    _add_device(reply, "cpu")

    serve = command("serve", "serve the generator over HTTP")
    serve.add_argument("--host", default="127.0.0.1", help="any other than the default needs RASA_EMOTION_TOKEN set")
    serve.add_argument("--port", type=int, default=5056, help="default: %(default)s")
    serve.add_argument("--model", type=Path, metavar="FOLDER", help="default: the shipped generator")
    serve.add_argument("--seed", type=int, help="makes the replies repeatable")
    serve.add_argument("--batch-size", type=int, default=32, help="the most requests at once (default: %(default)s)")
    serve.add_argument("--queue-size", type=int, default=128, help="the most left waiting (default: %(default)s)")
    serve.add_argument("--threads", type=int, default=0, help="on a CPU (default: one for each core)")
    _add_device(serve, "auto")

    init = command("init", "write the demo bot")
    init.add_argument("directory", type=Path)

    add = command("add", "wire the plugin into an existing bot")
    add.add_argument("directory", type=Path)
    add.add_argument("--dry-run", action="store_true", help="show the changes and write nothing")
    add.add_argument("--handoff", action="store_true", help="offer a person to an angry user")
    add.add_argument("--crisis", action="store_true", help="answer a crisis with the response utter_crisis")
    add.add_argument("--config", type=Path, help="inside the directory (default: config.yml)")
    add.add_argument(
        "--domain", type=Path, help="a file or folder inside the directory (default: domain.yml or domain)"
    )
    add.add_argument("--endpoints", type=Path, help="inside the directory (default: endpoints.yml)")
    add.add_argument("--data", type=Path, help="a folder inside the directory (default: data)")

    report = command("report", "write an HTML page on how a bot's users felt")
    report.add_argument("directory", type=Path, nargs="?", default=Path(), help="the bot (default: here)")
    report.add_argument(
        "--endpoints", type=Path, help="the file that names the tracker store (default: the bot's endpoints.yml)"
    )
    report.add_argument("-o", "--out", type=Path, default=Path("emotion-report.html"), help="default: %(default)s")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = build_parser().parse_args(arguments)
    from emotion_models import InputError

    try:
        import_module(f"rasa_emotion.commands.{options.command}").run(options)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. This keeps Python's last flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (InputError, OSError) as error:
        sys.exit(f"rasa-emotion: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
