"""Model folders: a manifest, a model card, and files of JSON, safetensors or ONNX. Never a pickle."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from emotion_models.errors import ModelError
from emotion_models.prediction import Array

FORMAT_VERSION = 1
MANIFEST = "model.json"
CARD = "README.md"
SHIPPED = Path(__file__).parent / "weights"

FolderPath = str | os.PathLike[str]


@dataclass(frozen=True)
class ModelFolder:
    """A model folder's contents, held in memory because Rasa deletes its copy as soon as it is loaded."""

    kind: str
    settings: dict[str, Any]
    files: dict[str, bytes]
    card: str = ""

    @classmethod
    def read(cls, kind: str, path: FolderPath | None = None) -> "ModelFolder":
        """Read and verify the folder at `path`, or the shipped model of this kind."""
        folder = SHIPPED / kind if path is None else Path(path).expanduser()
        if not (folder / MANIFEST).is_file():
            raise ModelError(f"{folder} is not a model folder: it has no {MANIFEST}.")
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            _check_manifest(manifest, kind, folder)
            homes = {name: SHIPPED / owner for name, owner in manifest.get("borrowed", {}).items()}
            files = {
                name: _read_verified(homes.get(name, folder), name, digest)
                for name, digest in manifest["files"].items()
            }
            card = (folder / CARD).read_text("utf-8") if (folder / CARD).is_file() else ""
            model = cls(kind, manifest["settings"], files, card)
            if model.fingerprint() != manifest["fingerprint"]:
                raise ValueError(f"{MANIFEST} was altered")
            return model
        except ModelError:
            raise
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise ModelError(f"The model in {folder} is damaged ({error}): restore or retrain it.") from error

    def write(self, path: FolderPath, lender: "ModelFolder | None" = None) -> None:
        """`lender` is a shipped model whose identical files are not written twice. It is only for other shipped
        models: a user's folder must stay whole when a release changes the shipped ones."""
        folder = Path(path)
        borrowed = (
            {name: lender.kind for name in lender.files if lender.files[name] == self.files.get(name)} if lender else {}
        )
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            if name not in borrowed:
                (folder / name).write_bytes(content)
        (folder / CARD).write_text(self.card, "utf-8")
        manifest = {
            "format": FORMAT_VERSION,
            **self._description(),
            "borrowed": borrowed,
            "fingerprint": self.fingerprint(),
        }
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")

    def fingerprint(self) -> str:
        """A hash of everything that affects the model's output."""
        return _digest(json.dumps(self._description(), sort_keys=True).encode())

    def updated(self, files: Mapping[str, bytes], **settings: Any) -> "ModelFolder":
        return replace(self, files={**self.files, **files}, settings={**self.settings, **settings})

    def json(self, name: str) -> Any:
        return json.loads(self.files[name])

    def arrays(self, name: str) -> dict[str, Array]:
        return dict(safetensors.numpy.load(self.files[name]))

    def _description(self) -> dict[str, Any]:
        digests = {name: _digest(content) for name, content in sorted(self.files.items())}
        return {"kind": self.kind, "settings": self.settings, "files": digests}


def json_bytes(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def array_bytes(arrays: Mapping[str, Array]) -> bytes:
    return bytes(safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _check_manifest(manifest: dict[str, Any], kind: str, folder: Path) -> None:
    if manifest["format"] > FORMAT_VERSION:
        raise ModelError(
            f"The model in {folder} has format {manifest['format']} and this release reads up to {FORMAT_VERSION}: "
            "upgrade rasa-emotion."
        )
    if manifest["kind"] != kind:
        raise ModelError(f"The model in {folder} is of kind '{manifest['kind']}', where '{kind}' is needed.")


def _read_verified(folder: Path, name: str, digest: str) -> bytes:
    if Path(name).name != name:
        raise ValueError(f"{name} lies outside the folder")
    content = (folder / name).read_bytes()
    if _digest(content) != digest:
        raise ValueError(f"{name} does not match its checksum")
    return content
