"""Checks a component's options, so that a mistake stops Rasa with one sentence."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from rasa.shared.exceptions import InvalidConfigException

from emotion_models import InputError
from emotion_models.labels import require_one_of


@contextmanager
def config_errors(owner: str) -> Iterator[None]:
    """Rasa prints its own exceptions without a traceback."""
    try:
        yield
    except InputError as error:
        raise InvalidConfigException(f"rasa_emotion.{owner}: {error}") from None


def check_options(options: Mapping[str, Any], types: Mapping[str, tuple[type, ...]]) -> None:
    """An option left empty stands for its default."""
    for name, value in options.items():
        expected = types[require_one_of(name, types, "option")]
        if value is not None and type(value) not in expected:
            wanted = {str: "text", bool: "true or false", dict: "a mapping", list: "a list"}.get(
                expected[0], "a number"
            )
            raise InputError(f"The option '{name}' must be {wanted}, not {value!r}.")
