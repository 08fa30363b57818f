"""Finds an existing bot's files, and answers questions about what they declare."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from emotion_models import InputError
from rasa_emotion.wiring.changes import Changes

OWN_FILE = "rasa_emotion.yml"
VERSION_LINE = 'version: "3.1"\n'


@dataclass
class Bot:
    config: Path
    domain: Path  # a file or a folder
    endpoints: Path
    data: Path
    changes: Changes = field(default_factory=Changes)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def find(
        cls, root: Path, config: Path | None, domain: Path | None, endpoints: Path | None, data: Path | None
    ) -> "Bot":
        def existing(given: Path | None, option: str, *names: str) -> Path:
            choices = [root / name for name in ([given] if given else names)]
            if found := next((path for path in choices if path.exists()), None):
                return found
            raise InputError(
                f"{choices[0]} does not exist. Is this a Rasa bot? If its {option} is elsewhere, use --{option}."
            )

        return cls(
            existing(config, "config", "config.yml", "config.yaml"),
            existing(domain, "domain", "domain.yml", "domain.yaml", "domain", "domains"),
            root / (endpoints or "endpoints.yml"),
            root / (data or "data"),
        )

    def domain_files(self) -> list[Path]:
        return list(dict.fromkeys([*_yaml_files(self.domain), self._own_domain_file()]))

    def declared(self, section: str) -> dict[str, Any]:
        """A section of the whole domain, by name."""
        found: dict[str, Any] = {}
        for path in self.domain_files():
            entries = self.changes.data(path).get(section) or []
            for entry in entries if isinstance(entries, list) else [entries]:
                found |= entry if isinstance(entry, dict) else {entry: None}
        return found

    def declare(self, section: str, snippet: str) -> None:
        self._append_versioned(self._own_domain_file(), section, snippet)

    def rules(self) -> list[dict[str, Any]]:
        paths = dict.fromkeys([*_yaml_files(self.data), self.data / OWN_FILE])
        return [rule for path in paths for rule in self.changes.data(path).get("rules") or []]

    def add_rule(self, snippet: str) -> None:
        self._append_versioned(self.data / OWN_FILE, "rules", snippet)

    def position(self, section: str, name: str) -> int | None:
        """Where a component or policy stands in its section of the config."""
        entries = self.changes.data(self.config).get(section) or []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise InputError(f"{self.config}: `{section}` should be a list of entries, each with a `name`.")
        package, _, class_name = name.rpartition(".")
        names = (str(entry.get("name")) for entry in entries)
        return next(
            (at for at, one in enumerate(names) if one.startswith(package) and one.split(".")[-1] == class_name), None
        )

    def _own_domain_file(self) -> Path:
        return self.domain / OWN_FILE if self.domain.is_dir() else self.domain

    def _append_versioned(self, path: Path, section: str, snippet: str) -> None:
        if not self.changes.data(path):
            self.changes.append(path, [], VERSION_LINE)
        self.changes.append(path, [section], snippet)


def _yaml_files(path: Path) -> list[Path]:
    return [path] if path.is_file() else sorted(file for file in path.rglob("*") if file.suffix in (".yml", ".yaml"))
