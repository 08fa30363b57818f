import hashlib
import io
import json
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from emotion_models import InputError
from emotion_training import download, fetch
from emotion_training.corpora.catalogue import CORPORA, DIALOGUE_CORPORA
from emotion_training.corpora.downloads import DOWNLOADS

CBET, TOXICITY = "emotion/cbet/CBET.csv", "safety/surge-toxicity/toxicity_en.csv"
SELF_DIALOGUE = "dialogue/self-dialogue/self_dialogue_corpus.tar.gz"
OPUS, LI = "dialogue/opensubtitles/en.zip", "dialogue/opensubtitles/OpenSubData.tar"
TWEETS = (
    b"id,text,anger,fear,joy,love,sadness,surprise,thankfulness,disgust,guilt\n" + b"1,Yay,0,0,1,0,0,0,0,0,0\n" * 20
)
FILM = {"OpenSubtitles/xml/en/1999/12/34.xml": "<document><s><w>Hello</w></s><s><w>Goodbye</w></s></document>"}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path, wanted = self.server, self.path[1:], self.headers["Range"]
        server.requests.append((path, wanted))
        if path not in server.files:
            return self.send_error(404)
        content, status, headers = server.files[path], 200, {}
        if wanted and server.honours_range:
            start, size = int(wanted.removeprefix("bytes=").rstrip("-")), len(content)
            status, span = (206, f"{start}-{size - 1}") if start < size else (416, "*")
            content, headers = content[start:], {"Content-Range": f"bytes {span}/{size}"}
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)} | server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content[: server.cut_at])
        return server.may_close.wait(5)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.requests, server.headers = {CBET: TWEETS}, [], {}
        server.honours_range, server.cut_at, server.may_close = True, None, threading.Event()
        server.may_close.set()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.may_close.set()
        server.shutdown()


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def run(mirror, data):
    return lambda *names: fetch.main(
        [*names, "--data", str(data), "--mirror", f"http://127.0.0.1:{mirror.server_port}/"]
    )


@pytest.fixture
def serve_as_official(mirror, monkeypatch):
    """Serves a corpus's first file, and makes its checksum the expected one."""

    def serve(name, content):
        first, *rest = DOWNLOADS[name].files
        files = [replace(first, sha256=hashlib.sha256(content).hexdigest()), *rest]
        monkeypatch.setitem(DOWNLOADS, name, DOWNLOADS[name]._replace(files=files))
        mirror.files[first.path] = content

    return serve


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return buffer.getvalue()


def tarred(files, mode="w:gz"):
    """A Path in place of a text makes a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(text, Path):
                member.type, member.linkname, text = tarfile.SYMTYPE, str(text), ""
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def examples(name, data):
    return [example for split in ("train", "dev", "test") for example in CORPORA[name](data, split)]


def test_every_corpus_has_official_files_and_is_listed_with_its_licence(run, mirror, capsys):
    assert set(DOWNLOADS) == {*CORPORA, *DIALOGUE_CORPORA}
    run()
    for line, (name, corpus) in zip(capsys.readouterr().out.splitlines(), DOWNLOADS.items(), strict=True):
        assert line.startswith(name) and corpus.licence in line
        assert corpus.files and all(file.url.startswith("https://") for file in corpus.files)
    assert not mirror.requests


def test_a_fetched_corpus_is_readable_and_is_not_fetched_again(run, mirror, data):
    run("cbet")
    run("cbet")
    assert mirror.requests == [(CBET, None)]
    assert files_in(data) == [CBET]
    assert len(examples("cbet", data)) == 20


@pytest.mark.parametrize(("name", "path"), [("cbet", f"{CBET}.xz"), ("swda", "acts/swda/swda.tar.xz")])
def test_a_compressed_copy_counts(run, mirror, data, name, path):
    write(data / path, b"")
    run(name)
    assert not mirror.requests


def test_a_recipe_stands_for_its_sources_and_held_out_sets(run, mirror, serve_as_official, tmp_path):
    serve_as_official("surge_toxicity", b"text,is_toxic\n")
    (tmp_path / "pos.yml").write_text(
        "{kind: pos, sources: [{corpus: cbet}, {file: own.tsv}], held_out: [{corpus: surge_toxicity}]}"
    )
    run(str(tmp_path / "pos.yml"), "cbet")
    assert mirror.requests == [(CBET, None), (TOXICITY, None)]


def test_mistakes_are_named_before_anything_is_fetched(run, mirror):
    with pytest.raises(InputError, match="Unknown corpus 'cbt'"):
        run("cbet", "cbt")
    with pytest.raises(InputError, match=r"Cannot read absent\.yml"):
        run("cbet", "absent.yml")
    with pytest.raises(InputError, match="--mirror"):
        fetch.main(["--mirror", ""])
    assert not mirror.requests


@pytest.mark.parametrize("honours_range", [True, False])
def test_a_cut_download_is_resumed(run, mirror, data, honours_range):
    mirror.cut_at, mirror.honours_range = 100, honours_range
    with pytest.raises(InputError, match=r"after 100 of \d+ bytes; run this again to resume"):
        run("cbet")
    assert files_in(data) == [f"{CBET}.partial"]
    mirror.cut_at = None
    run("cbet")
    assert mirror.requests == [(CBET, None), (CBET, "bytes=100-")]
    assert files_in(data) == [CBET] and (data / CBET).read_bytes() == TWEETS


def test_a_stalled_download_times_out_and_keeps_what_came(run, mirror, data, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 1)
    mirror.cut_at = 100
    mirror.may_close.clear()
    with pytest.raises(InputError, match="timed out"):
        run("cbet")
    assert (data / f"{CBET}.partial").read_bytes() == TWEETS[:100]


@pytest.mark.parametrize(("surplus", "n_requests"), [(b"", 1), (b"more", 2)])
def test_a_partial_file_with_nothing_left_to_ask_for(run, mirror, data, surplus, n_requests):
    write(data / f"{CBET}.partial", TWEETS + surplus)
    run("cbet")
    assert (data / CBET).read_bytes() == TWEETS and len(mirror.requests) == n_requests


def test_the_wrong_part_is_not_appended(run, mirror, data):
    write(data / f"{CBET}.partial", TWEETS[:100])
    mirror.headers = {"Content-Range": f"bytes 50-{len(TWEETS) - 1}/{len(TWEETS)}"}
    with pytest.raises(InputError, match="another part"):
        run("cbet")
    assert not files_in(data)


def test_a_missing_file_or_a_web_page_is_not_saved(run, mirror, data):
    with pytest.raises(InputError, match=r"data_full\.json: the server answered 404"):
        run("clinc")
    mirror.headers = {"Content-Type": "text/html; charset=utf-8"}
    with pytest.raises(InputError, match="web page"):
        run("cbet")
    assert not files_in(data)


def test_a_file_with_the_wrong_checksum_is_removed(run, mirror, data):
    mirror.files[TOXICITY] = b"text,is_toxic\n"
    with pytest.raises(InputError, match="removed, because its SHA-256"):
        run("surge_toxicity")
    assert not files_in(data)


@pytest.mark.parametrize(
    ("name", "path", "content"),
    [
        ("opensubtitles", OPUS, zipped(FILM).replace(b"Hello", b"Jello")),
        ("opensubtitles", OPUS, zipped(FILM)[:-30]),
        ("opensubtitles", OPUS, b"Not an archive"),
        ("self_dialogue", SELF_DIALOGUE, tarred(FILM)[:-8] + bytes(8)),
        ("self_dialogue", SELF_DIALOGUE, tarred(FILM)[:-30]),
        ("swda", "acts/swda/swda.zip", zipped({"1.utt.csv": "Fine", "2.utt.csv": "Hello"}).replace(b"Hello", b"Jello")),
    ],
    ids=["zip changed", "zip short", "no archive", "gzip checksum", "gzip short", "while unpacking"],
)
def test_a_damaged_archive_is_removed(run, mirror, data, name, path, content):
    mirror.files[path] = content
    with pytest.raises(InputError, match=r"removed, because the archive is damaged \(.*\)\.$"):
        run(name)
    assert not files_in(data)


@pytest.mark.parametrize("member", ["../../out.utt.csv", "..\\out.utt.csv", "{tmp}/out.utt.csv"])
def test_a_member_cannot_leave_the_folder(run, mirror, tmp_path, member):
    mirror.files["acts/swda/swda.zip"] = zipped({"swda/in.utt.csv": "", member.format(tmp=tmp_path): ""})
    with pytest.raises(InputError, match="outside the folder"):
        run("swda")
    assert not files_in(tmp_path)


def test_zip_archives_are_unpacked_for_their_readers(run, mirror, data):
    rows = "conversation_no,act_tag,caller,text\n4325,ft,A,Thank you. /\n"
    mirror.files["acts/swda/swda.zip"] = zipped({"swda/sw00utt/1.utt.csv": rows, "__MACOSX/swda/._1.utt.csv": "\0"})
    mirror.files["acts/nps_chat/nps_chat.zip"] = zipped({"nps_chat/1.xml": '<a><Post class="Greet">hi</Post></a>'})
    run("swda", "nps_chat")
    run("swda", "nps_chat")
    assert len(mirror.requests) == 2
    assert files_in(data) == ["acts/nps_chat/nps_chat/1.xml", "acts/swda/swda/1.utt.csv"]
    assert [example.text for name in ("swda", "nps_chat") for example in examples(name, data)] == ["Thank you.", "hi"]


def test_opensubtitles_stays_zipped(run, mirror, data):
    mirror.files[OPUS] = zipped(FILM)
    run("opensubtitles")
    assert files_in(data) == [OPUS]
    assert [film.turns for film in DIALOGUE_CORPORA["opensubtitles"](data, bool)] == [["Hello", "Goodbye"]]


def test_jiwei_lis_pairs_are_unpacked_beside_their_vocabulary_without_links(run, mirror, serve_as_official, data):
    pairs = "t_given_s_dialogue_length2_6.txt"
    serve_as_official("opensubtitles_li", b"hello\nthere\n")
    mirror.files[LI] = tarred({f"OpenSubData/{pairs}": "1 2|1\n", "OpenSubData/link.txt": data}, "w")
    run("opensubtitles_li")
    run("opensubtitles_li")
    assert len(mirror.requests) == 2
    assert files_in(data / "dialogue/opensubtitles") == ["jiwei_li/movie_25000", f"jiwei_li/{pairs}"]


def test_self_dialogue_reads_the_same_from_its_repository_as_from_json_lines(run, mirror, data, tmp_path):
    columns = sorted(f"Answer.sentence{number}" for number in range(1, 11))
    cells = ",".join(column.replace("Answer.", "") for column in columns).replace("sentence3", "{}")
    header = f"AssignmentId,WorkerId,{','.join(columns)},Approve,Reject\n"
    mirror.files[SELF_DIALOGUE] = tarred(
        {
            "repo/blocked_workers.txt": "blocked\n",
            "repo/corpus/pop/1.csv": f"{header}a,good,{cells}\nb,good,{cells},,Spam\nc,blocked,{cells},,\n",
            "repo/corpus/pop/2.csv": f"{header}a,good,{cells},x,\n",
        }
    )
    run("self_dialogue")
    turns = [f"sentence{number}" for number in range(1, 11) if number != 3]
    write(tmp_path / "other/dialogue/self-dialogue/dialogues.jsonl", json.dumps({"turns": turns}).encode())
    assert [example.reply for example in examples("self_dialogue", data)] == turns[1:]
    assert examples("self_dialogue", data) == examples("self_dialogue", tmp_path / "other")
