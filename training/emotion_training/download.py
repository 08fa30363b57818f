"""Downloads one file so that it can be resumed, and gives it its name only once it has been verified."""

import gzip
import hashlib
import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path, PureWindowsPath
from typing import IO
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tqdm import tqdm

from emotion_models.errors import InputError
from emotion_training.corpora.downloads import Download, Unpacking

TIMEOUT_SECONDS = 60.0
CHUNK_BYTES = 1 << 16
# Not OSError as a whole: a full disk is no reason to throw a good download away.
_DAMAGE = (EOFError, gzip.BadGzipFile, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


class _BadFileError(Exception):
    """What arrived is of no use, even for resuming."""


def download(file: Download, url: str, data: Path) -> None:
    path = data / file.path
    partial = path.with_name(f"{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        _transfer(url, partial)
        if file.sha256 and _sha256(partial) != file.sha256:
            raise _BadFileError("its SHA-256 is not that of the official file")
        if file.unpacking:
            _unpack(partial, file.unpacking, data)
            partial.unlink()
            return
        if not file.sha256 and path.name.endswith((".zip", ".tar", ".tar.gz")):
            for _, content in _members(partial):
                _read_to_end(content)
        partial.replace(path)
    except (_BadFileError, *_DAMAGE) as error:
        partial.unlink(missing_ok=True)
        reason = error if isinstance(error, _BadFileError) else f"the archive is damaged ({_first_line(error)})"
        raise InputError(f"The download of {url} was removed, because {reason}.") from error


def _transfer(url: str, partial: Path) -> None:
    try:
        response = _request_rest(url, partial)
        if response is not None:
            with response:
                _receive(response, partial)
    except HTTPError as error:
        raise InputError(f"Cannot download {url}: the server answered {error.code} {error.reason}.") from error
    except (OSError, HTTPException) as error:
        advice = "; run this again to resume" if partial.exists() else ""
        raise InputError(f"Cannot download {url}: {getattr(error, 'reason', error)}{advice}.") from error


def _request_rest(url: str, partial: Path) -> HTTPResponse | None:
    """None if `partial` already holds the whole file."""
    size = _size(partial)
    request = Request(url, headers={"User-Agent": "rasa-emotion"} | ({"Range": f"bytes={size}-"} if size else {}))
    try:
        response: HTTPResponse = urlopen(request, timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE or not size:
            raise
        if error.headers.get("Content-Range") == f"bytes */{size}":
            return None
        partial.unlink()
        return _request_rest(url, partial)
    return response


def _receive(response: HTTPResponse, partial: Path) -> None:
    if response.headers.get_content_type() == "text/html":  # As proxies and sites that have moved send, with a 200.
        raise HTTPException("the server sent a web page in place of the file")
    start, total = 0, response.length
    if response.status == HTTPStatus.PARTIAL_CONTENT:
        start = _size(partial)
        span, _, whole = response.headers.get("Content-Range", "").partition("/")
        if not span.startswith(f"bytes {start}-"):
            raise _BadFileError("the server sent another part than was asked for")
        total = int(whole) if whole.isdecimal() else total and start + total
    progress = tqdm(desc=partial.stem, initial=start, total=total, unit="B", unit_scale=True, disable=None)
    with progress, partial.open("ab" if start else "wb") as file:
        while chunk := response.read1(CHUNK_BYTES):
            progress.update(file.write(chunk))
    if total is not None and _size(partial) < total:
        raise HTTPException(f"the connection closed after {_size(partial):,} of {total:,} bytes")
    if total is not None and _size(partial) > total:
        raise _BadFileError(f"it is longer than the {total:,} bytes that the server stated")


def _unpack(archive: Path, unpacking: Unpacking, data: Path) -> None:
    """Only a member's own name is used, never its folders, so nothing can be written elsewhere."""
    folder, staging = data / unpacking.folder, data / f"{unpacking.folder}.partial"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        for name, content in _members(archive):
            member = PureWindowsPath(name)  # This knows drives, and both kinds of slash.
            if member.anchor or ".." in member.parts:
                raise _BadFileError(f"its member {name!r} points outside the folder")
            if member.name.endswith(unpacking.suffix) and not member.name.startswith("."):  # macOS adds ._ twins.
                with (staging / member.name).open("xb") as file:
                    shutil.copyfileobj(content, file)
        if not (files := sorted(staging.iterdir())):
            raise _BadFileError(f"it holds no {unpacking.suffix} file")
        if folder.exists():
            for path in files:
                path.replace(folder / path.name)
        else:
            staging.rename(folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _members(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """The regular files of a zip or tar archive, without links or devices."""
    with archive.open("rb") as file:
        is_zip = file.read(4) == b"PK\x03\x04"
    if is_zip:
        with zipfile.ZipFile(archive) as zipped:
            for entry in tqdm(zipped.infolist(), desc=f"reading {archive.stem}", unit=" files", disable=None):
                if not entry.is_dir():
                    with zipped.open(entry) as content:
                        yield entry.filename, content
        return
    with tarfile.open(archive) as tar:
        for member in tqdm(tar, desc=f"reading {archive.stem}", unit=" files", disable=None):
            if member.isfile() and (stream := tar.extractfile(member)):
                yield member.name, stream
        if isinstance(tar.fileobj, gzip.GzipFile):
            _read_to_end(tar.fileobj)  # tarfile stops short of gzip's checksum.


def _read_to_end(content: IO[bytes] | gzip.GzipFile) -> None:
    while content.read(CHUNK_BYTES):
        pass


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            digest.update(chunk)
    return digest.hexdigest()


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(":")
