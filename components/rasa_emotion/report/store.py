"""Reads every conversation in a bot's tracker store, through Rasa's own classes."""

import asyncio
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rasa.core.tracker_store import AwaitableTrackerStore, InMemoryTrackerStore, create_tracker_store
from rasa.shared.core.domain import Domain
from rasa.shared.exceptions import RasaException
from rasa.utils.endpoints import read_endpoint_config

from emotion_models import InputError


class Store:
    def __init__(self, endpoints: Path, bot: Path) -> None:
        if not endpoints.is_file():
            raise InputError(f"{endpoints} does not exist: name the bot's folder, or use --endpoints.")
        try:
            config = read_endpoint_config(str(endpoints), "tracker_store")
            if (
                config is not None
                and str(config.type).lower() == "sql"
                and config.kwargs.get("dialect", "sqlite") == "sqlite"
            ):
                # Rasa would create a missing database, and looks for it from where it runs.
                database = bot / config.kwargs.get("db", "rasa.db")
                if not database.is_file():
                    raise InputError(f"The tracker store {database} does not exist.")
                config.kwargs["db"] = str(database)
            self._store = create_tracker_store(config, Domain.empty())
        except RasaException as error:
            raise InputError(f"Cannot open the tracker store in {endpoints}: {error}") from error
        if isinstance(
            self._store._tracker_store if isinstance(self._store, AwaitableTrackerStore) else self._store,
            InMemoryTrackerStore,
        ):
            raise InputError(
                f"{endpoints} names no lasting tracker store, so the bot keeps no conversations to report on."
            )
        self._loop = asyncio.new_event_loop()
        self.senders = sorted(self._loop.run_until_complete(self._store.keys()))

    def conversations(self) -> Iterator[tuple[str, list[dict[str, Any]]]]:
        """Each sender with the events of all their sessions."""
        # Only events are read, so the domain is not needed; without it Rasa would log every slot as unknown.
        logging.getLogger("rasa.shared.core.trackers").setLevel(logging.CRITICAL)
        for sender in self.senders:
            tracker = self._loop.run_until_complete(self._store.retrieve_full_tracker(sender))
            yield sender, [event.as_dict() for event in tracker.events] if tracker else []
