"""Each corpus's official files, and where its reader looks for them."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Unpacking(NamedTuple):
    """The members that end in `suffix` go side by side into `folder`, and the archive is not kept."""

    folder: str
    suffix: str


@dataclass(frozen=True)
class Download:
    url: str
    path: str  # under the data folder, and under a mirror
    sha256: str | None = None
    unpacking: Unpacking | None = None
    found_as: tuple[str, ...] = ()  # the paths, any of which makes the download needless; by default, `path`

    def is_in(self, data: Path) -> bool:
        return any((data / f"{name}{end}").exists() for name in self.found_as or (self.path,) for end in ("", ".xz"))


class Corpus(NamedTuple):
    licence: str
    files: list[Download]
    note: str = ""

    @property
    def summary(self) -> str:
        return f"{self.licence} ({self.note})" if self.note else self.licence


def _github(repository: str, commit: str, path: str = "") -> str:
    return f"https://raw.githubusercontent.com/{repository}/{commit}/{path}".rstrip("/")


def _files(source: str, folder: str, checksums: dict[str, str]) -> list[Download]:
    return [Download(f"{source}/{name}", f"{folder}/{name}", sha256) for name, sha256 in checksums.items()]


_HWU64_FOLD = _github(
    "xliuhw/NLU-Evaluation-Data",
    "4356cd6db2c7d8cb21789d6203e57c580a91de44",
    "CrossValidation/out4RasaReal/rasa_json_2018_03_22-13_01_25_169_80Train/CrossValidation/KFold_1",
)
_NO_LICENCE = "no licence stated; subtitles of copyrighted films"

DOWNLOADS = {
    "banking77": Corpus(
        "CC BY 4.0",
        _files(
            _github("PolyAI-LDN/task-specific-datasets", "57ec275d8078af65b7731c2a98be812d844a6d6b", "banking_data"),
            "acts/banking77",
            {
                "train.csv": "b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b",
                "test.csv": "d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d",
            },
        ),
    ),
    "cbet": Corpus("MIT", [Download("https://webdocs.cs.ualberta.ca/~zaiane/CBET/CBET.csv", "emotion/cbet/CBET.csv")]),
    "clinc": Corpus(
        "CC BY 3.0",
        _files(
            _github("clinc/oos-eval", "828f8093932c8fe6ca7936c3d2e52903b1c523de", "data"),
            "acts/clinc150",
            {"data_full.json": "36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0"},
        ),
    ),
    "diasafety": Corpus(
        "Apache-2.0",
        _files(
            _github("thu-coai/DiaSafety", "efdc198f6799888b62ace705f63b3b4466ec9f4c", "DiaSafety_dataset"),
            "safety/diasafety",
            {
                "train.json": "c1faee9dc1f67b28e8cbc2d4d146be1af749a9ad8caef5d76c10203a4a0dc6ae",
                "val.json": "ec0e4e705224584627dd8a9ff9f0cbafc7b56932752c6038b1a1164f01e14609",
                "test.json": "3a816555d097effda2b3f788b0372fb64359f1d736d881440d0ae6f386d6716c",
            },
        ),
    ),
    "empathetic_dialogues": Corpus(
        "CC BY-NC 4.0",
        [
            Download(
                "https://dl.fbaipublicfiles.com/parlai/empatheticdialogues/empatheticdialogues.tar.gz",
                "dialogue/empatheticdialogues/empatheticdialogues.tar.gz",
                "56f234d77b7dd1f005fd365bb17769cfe346c3c84295b69bc069c8ccb83be03d",  # As ParlAI records it.
            )
        ],
    ),
    "goemotions": Corpus(
        "CC BY 4.0",
        _files(
            _github("google-research/google-research", "8dadc6c56e2c2e51a9dd7e0d4bf2840922b4b6c0", "goemotions/data"),
            "emotion/goemotions",
            {
                "emotions.txt": "45c3ef86782d2a4d7fedcd6d8c111aa0d0e94720689bd164fac94fefb4495a89",
                "train.tsv": "1c254a142be5c00e80d819b9ae1bbd36d94b2eeb8f4b1271846508d57e57d9c5",
                "dev.tsv": "575489c079c9de1097062a01738f998590d6b7ead66dd1c9fd1d2ba01fd8bc62",
                "test.tsv": "0587b2dd8b27b97352adbfc3fb083d46005c8946657fdc2b1ca8b1cc7f1f8be4",
            },
        ),
    ),
    "hwu64": Corpus(
        "CC BY 4.0",
        [
            *_files(
                f"{_HWU64_FOLD}/merged",
                "acts/hwu64",
                {
                    "RasaNlu_Merged_KFold_1_2018_03_22-13_01_25_169.json": (
                        "35b624b21309a7e4810f1d8c6346a2d6079929ff2581fda4a5f1f4311b5df7cf"
                    )
                },
            ),
            *_files(
                f"{_HWU64_FOLD}/mergedTestset",
                "acts/hwu64",
                {
                    "RasaNluTestset_Merged_2018_03_22-13_01_25_169.json": (
                        "664a67b977ebb552303d8adc3661c0d3cf670a2e6c39e330c09d9b44900bfb54"
                    )
                },
            ),
        ],
    ),
    "nps_chat": Corpus(
        "non-commercial education and research only",
        [
            Download(
                _github("nltk/nltk_data", "gh-pages", "packages/corpora/nps_chat.zip"),
                "acts/nps_chat/nps_chat.zip",
                unpacking=Unpacking("acts/nps_chat/nps_chat", ".xml"),
                found_as=("acts/nps_chat/nps_chat", "acts/nps_chat/nps_chat.tar"),
            )
        ],
    ),
    "opensubtitles": Corpus(
        _NO_LICENCE,
        [Download("https://object.pouta.csc.fi/OPUS-OpenSubtitles/v2018/xml/en.zip", "dialogue/opensubtitles/en.zip")],
        "large: many gigabytes",
    ),
    "opensubtitles_li": Corpus(
        _NO_LICENCE,
        [
            *_files(
                _github("jiweil/Neural-Dialogue-Generation", "87c698c60a", "data"),
                "dialogue/opensubtitles/jiwei_li",
                {"movie_25000": "d18daee5abb83f1af0498e2ab79fe5099516a795f8ffa1622d645d069deb6cf7"},
            ),
            Download(
                "https://nlp.stanford.edu/data/OpenSubData.tar",
                "dialogue/opensubtitles/OpenSubData.tar",
                unpacking=Unpacking("dialogue/opensubtitles/jiwei_li", ".txt"),
                found_as=("dialogue/opensubtitles/jiwei_li/t_given_s_dialogue_length2_6.txt",),
            ),
        ],
        "large: 8.9 GB unpacked",
    ),
    "personality_chat": Corpus(
        "MIT",
        _files(
            _github("microsoft/botframework-cli", "9fa25c6cef", "packages/qnamaker/docs/qnaFormat/english"),
            "dialogue/ms-personality-chat",
            {"qna_chitchat_caring.qna": "d3adfdfc65849958fe74f95afccd2d73d3d524e9ec687d2247176ac1ea1d5beb"},
        ),
    ),
    "self_dialogue": Corpus(
        "BSD-3-Clause",
        [
            # No checksum, since GitHub does not promise the same bytes for a commit's archive.
            Download(
                "https://github.com/jfainberg/self_dialogue_corpus/archive/113a1b0ff1.tar.gz",
                "dialogue/self-dialogue/self_dialogue_corpus.tar.gz",
                found_as=(
                    "dialogue/self-dialogue/self_dialogue_corpus.tar.gz",
                    "dialogue/self-dialogue/dialogues.jsonl",
                ),
            )
        ],
    ),
    "sgd": Corpus(
        "CC BY-SA 4.0",
        _files(
            _github(
                "google-research-datasets/dstc8-schema-guided-dialogue", "e852981ae34990f4358979625854259302feaa78"
            ),
            "acts/sgd",
            {
                "train/dialogues_001.json": "5ce28a6e656bc88c1da29c983d243d5a81eb37de92698da3864d1cf02894ca24",
                "train/dialogues_006.json": "6b4829cb18185f063b81d271b847aa6915ef970cb592a2366edbec56d4b4c746",
                "train/dialogues_011.json": "66f7eb72a46fa379d85e53ae607e5920a4fa14a4a99765d91ee67f3675fdf4d7",
                "train/dialogues_016.json": "5a7d85a3058f38bf40290782721865c3d816f43841e0cd302b21167eefecf449",
                "train/dialogues_021.json": "f13f15b1b62f62d4ae6b71db4f37a1843861d8c1c8907fd0fde19451c08576e9",
                "train/dialogues_026.json": "2b2e2c497c870d39c575892c7aae38b08cd4e39bd3a795be1e8550330e747800",
                "train/dialogues_031.json": "45e31767734dc89d825b8f84c37fdd258250bb1e0b63d8a8e775c99dde07547e",
                "train/dialogues_036.json": "34223f6b06febfc5b86b0b20324e98b42e9ab4ca7e9c9797c6ba4e49e86e5cce",
                "train/dialogues_042.json": "51d94d5d602cbf51c819c8f79a25f45174ebc3191c8ea3b2278d5b6c96742d51",
                "train/dialogues_047.json": "fbe4e810316077148a2d96c8197928486a547946b44b9fce96eafa4f6fa4e0e7",
                "train/dialogues_057.json": "7586422916e6f7c943b97b304f2724e6eefbe4ee1dd42b9d45413c1fc457cfc2",
                "train/dialogues_064.json": "ac2fac08f9f1673be6bd1cf6cec44dbd8d35861f658567313ef8d7b7f8c1908c",
                "train/dialogues_087.json": "1b95dda470d3f0809bbbeb86cb99a9a322a81fd1a96e96735d953d5409331810",
                "train/dialogues_092.json": "b9656f9135cefd1fe1bd175f4b45d74c2c2a558137a1f2d509771ccf7e8aff4b",
                "train/dialogues_099.json": "fb7110d90b179fe43eaee15393422ae7fb0d522190a69495023f0cf9cadebcbb",
                "train/dialogues_105.json": "fdf5795a36fe9b59721df5a3d35fe37efdc5d555573ee4f9a939409d737c7376",
                "train/dialogues_110.json": "48f2d6256d96385350e1b58e7cc3b499f1be78584790250e89d9d0d11cc03dd0",
                "train/dialogues_115.json": "3bb6c375846127053c01d51a0e6509eddfaad47f6d2a2bb3a7cfee65120bec32",
                "train/dialogues_122.json": "d4d3b718ac0527099412df7774c873939060d65e82b09ba6a1bec593f5559349",
                "train/dialogues_127.json": "ba42de75a55e27a239b238d94ece3c98e5b64a755e155a027d8a31e5fbf791dc",
                "dev/dialogues_001.json": "fe3a8ed9e160c15e20e7cfd16d03734b4473df0d3864f2ad687ea9eeee5eea52",
                "dev/dialogues_005.json": "107d8bc1ce21b06453f33cc8dfc19172e0956646b47d9c1db7bdcd978a323d73",
                "dev/dialogues_009.json": "92479f0285dcb5db0d50f51b27a86aa0368a62214c575ad5cdd74299372fa71f",
                "dev/dialogues_013.json": "a62cf6bddd52beae0980ecdedf312373976425a9302fb0da79af1270b28b16e1",
                "dev/dialogues_020.json": "7e022ed5e4c972d607e71e46baeb0b79f57967d5e6de4a4fb28a99a1ed30d9c3",
                "test/dialogues_001.json": "1fa13b0fe607100bc66ed15e0490df9c52a2cec087ca9733e0f506755eef0ada",
                "test/dialogues_005.json": "9f344d5660b5d8bf6935f72cf4dc11149caaf9febf688fd748eacbe262c67c2b",
                "test/dialogues_009.json": "5d30edca006e4b4159a8027d68c3bcd241447d2257deb51b467b9aeefa7b1158",
                "test/dialogues_014.json": "52c79021d28c2bb2bb69210f360c61c49250696eaf1b04fdfa89e1fd9a7be2c7",
                "test/dialogues_020.json": "9619574d5043827ea2e397702b88033dc013e4ac870f410a8016c8b223f55ec4",
                "test/dialogues_030.json": "dabf6b8051f03ad1049a4c6b89f48986a5d597d0e637ccf555faa0241ecdbe87",
            },
        ),
        "the 31 of its 181 files that the shipped models were made with",
    ),
    "surge_toxicity": Corpus(
        "MIT",
        _files(
            _github("surge-ai/toxicity", "f064d868292c639feb7c81ffb89abf72f25fef89"),
            "safety/surge-toxicity",
            {"toxicity_en.csv": "3bfcdd54ab90c8bab232235226a00e28b0d457c3c19e87230f73dde1880e6c44"},
        ),
    ),
    "swda": Corpus(
        "CC BY-NC-SA 3.0",
        [
            Download(
                "https://github.com/cgpotts/swda/raw/master/swda.zip",
                "acts/swda/swda.zip",
                unpacking=Unpacking("acts/swda/swda", ".utt.csv"),
                found_as=("acts/swda/swda", "acts/swda/swda.tar"),
            )
        ],
    ),
}
