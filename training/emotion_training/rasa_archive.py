"""Finds a model in a trained Rasa archive, so that an adapted model can be scored without Rasa."""

import tarfile
import tempfile
from pathlib import Path, PurePosixPath

from emotion_models.errors import ModelError
from emotion_models.folder import ModelFolder

_COMPONENTS = {"act": "DialogueActClassifier", "emotion": "EmotionTagger"}


def read_model(kind: str, path: Path | None) -> ModelFolder:
    """`path` is a model folder or a Rasa archive; None is the shipped model."""
    if path is None or not path.is_file():
        return ModelFolder.read(kind, path)
    with tempfile.TemporaryDirectory() as folder:
        try:
            with tarfile.open(path) as archive:
                for member in archive:
                    name = PurePosixPath(member.name)
                    if (
                        _COMPONENTS[kind] in name.parent.name
                        and member.isfile()
                        and (file := archive.extractfile(member))
                    ):
                        Path(folder, name.name).write_bytes(file.read())
        except (tarfile.TarError, EOFError) as error:
            raise ModelError(f"{path} is neither a model folder nor a whole Rasa archive.") from error
        if not any(Path(folder).iterdir()):
            raise ModelError(f"The bot in {path} has no rasa_emotion.{_COMPONENTS[kind]}.")
        return ModelFolder.read(kind, folder)
