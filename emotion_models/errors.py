"""Errors whose message tells the user, in one sentence, what to put right."""


class InputError(ValueError):
    """An option, a label or a data file cannot be used."""


class ModelError(InputError):
    """A model folder is missing, damaged, of another kind or of a newer format."""
