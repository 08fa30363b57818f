"""The settings that a recipe file may hold. Paths in a recipe are relative to the recipe."""

from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ValidationError

from emotion_models.errors import InputError
from emotion_models.labelled_files import read_text
from emotion_models.labels import require_one_of

Task = Literal["act", "emotion", "risk", "language"]
_PATH_KEYS = ("file", "vectors")


class Settings(BaseModel, extra="forbid"):
    pass


class Source(Settings):
    corpus: str | None = None
    file: Path | None = None
    columns: dict[str, str] = {}  # our name -> the file's
    assume: dict[Task, str] = {}  # labels for examples that have none
    draw: int | None = None  # examples for each epoch; by default, every one once
    cap: dict[str, int] = {}  # at most this many of a label in each epoch
    vary_prob: float = 0
    emoji_prob: float = 0
    teacher_share: float = 0  # of the target where an example has its own label; where it has none, all
    rehearse: bool = False  # copy some of these texts into the model folder, for adapting it later


class Optimiser(Settings):
    epochs: int
    learning_rate: float
    batch_tokens: int = 1024
    weight_decay: float = 0.01


class Recipe(Settings):
    kind: str
    sources: list[Source]
    held_out: list[Source] = []  # their test split is kept out of training
    seed: int = 0


class PosRecipe(Recipe):
    spacy_model: str = "en_core_web_sm"
    passes: int = 4
    min_weight: float = 0.5


class ActRecipe(Recipe):
    features: list[Literal["paper", "triplets", "words", "characters"]]
    classifier: Literal["logistic", "svm", "forest"]
    pos_tagger: str = "shipped"  # shipped, spacy:MODEL, or the name of a run
    remove_stop_words: bool = True  # for the paper's features
    inverse_penalty: float = 1.0  # scikit-learn's C
    balance: float = 0  # 0 weighs examples equally, 1 weighs classes equally
    min_count: int = 2
    mixed_messages: int = 0
    encoder: str | None = None  # shipped, or a tagger's run: its features join the others
    encoder_share: float = 0.5


class Transformer(Settings):
    pretrained: str
    frozen_layers: int = 0


class BiLstm(Settings):
    vectors: Path | None = None  # a fastText .bin or .vec; by default, trained on the sources
    vector_width: int = 100
    n_words: int = 30_000
    width: int
    n_layers: int
    drop_prob: float


class EmotionRecipe(Recipe):
    transformer: Transformer | None = None
    bilstm: BiLstm | None = None
    optimiser: Optimiser
    tasks: list[Task] = ["emotion"]
    multi_label: bool = False
    window: int = 96
    min_confidence: float = 0
    mixed_messages: int = 0  # for the act task
    teacher: str | None = None  # the name of a run


class Seq2seq(Settings):
    n_tokens: int
    width: int
    n_encoder_layers: int
    drop_prob: float


class GeneratorRecipe(Recipe):
    network: Seq2seq
    optimiser: Optimiser
    tagger: str = "shipped"  # or the name of a run
    word_vectors: str | None = None  # a pretrained transformer whose embeddings give ours their start
    max_tokens: int = 30


KINDS: dict[str, type[Recipe]] = {
    "pos": PosRecipe,
    "act": ActRecipe,
    "emotion": EmotionRecipe,
    "generator": GeneratorRecipe,
}


def read_recipe(path: Path) -> Recipe:
    try:
        settings = _with_paths(yaml.safe_load(read_text(path)), path.parent)
        if not isinstance(settings, dict):
            raise InputError(f"{path}: expected a mapping of settings.")
        return KINDS[require_one_of(settings.get("kind"), KINDS, f"kind in {path}:")](**settings)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
        raise InputError(f"{path}: {'; '.join(problems)}.") from error


def _with_paths(value: Any, folder: Path, key: str = "") -> Any:
    if isinstance(value, dict):
        return {str(name): _with_paths(item, folder, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, folder) for item in value]
    return folder / Path(value).expanduser() if key in _PATH_KEYS and isinstance(value, str) else value
