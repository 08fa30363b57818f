"""`rasa-emotion add`"""

import argparse

from rasa_emotion.wiring.bot import Bot
from rasa_emotion.wiring.plugin import wire_plugin
from rasa_emotion.wiring.routes import CRISIS, HANDOFF, wire_routes


def run(options: argparse.Namespace) -> None:
    bot = Bot.find(options.directory, options.config, options.domain, options.endpoints, options.data)
    wire_plugin(bot)
    wire_routes(bot, [route for route, wanted in ((CRISIS, options.crisis), (HANDOFF, options.handoff)) if wanted])
    difference = bot.changes.diff(options.directory)
    print(difference, end="")
    if difference and not options.dry_run:
        bot.changes.write()
    for note in bot.notes:
        print(f"\nNote: {note}")
    if not difference:
        print("Nothing to change.")
    else:
        print("\nDry run: nothing was written." if options.dry_run else "\nDone. Run `rasa train` next.")
