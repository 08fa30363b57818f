"""The settings that a recipe file may hold. Paths in a recipe are relative to the recipe."""

from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from emotion_models.errors import InputError
from emotion_models.labelled_files import read_text
from emotion_models.labels import require_one_of

InjectionName = Literal[
    "enc-bef", "enc-aft", "dec-rep", "dec-start", "dec-trans", "dec-proj", "enc-att", "enc-att-code"
]
Task = Literal["act", "emotion", "risk", "language"]
_PATH_KEYS = ("extends", "file", "judge", "phrasebook", "vectors", "vocabulary")


class Settings(BaseModel, extra="forbid"):
    pass


class Source(Settings):
    corpus: str | None = None
    file: Path | None = None
    format: Literal["table", "opus", "lines", "token_ids"] = "table"  # of a generator's file
    vocabulary: Path | None = None  # for token_ids
    phrasebook: Path | None = None  # for a generator's file of situations, which has no replies
    columns: dict[str, str] = {}  # our name -> the file's
    assume: dict[Task, str] = {}  # labels for examples that have none
    draw: int | None = None  # examples for each epoch; by default, every one once
    cap: dict[str, int] = {}  # at most this many of a label in each epoch
    vary_prob: float = 0
    emoji_prob: float = 0
    distract_prob: float = 0  # of giving a lone message two unrelated earlier turns, to be ignored
    teacher_share: float = 0  # of the target where an example has its own label; where it has none, all
    rehearse: bool = False  # copy some of these texts into the model folder, for adapting it later


class Optimiser(Settings):
    epochs: PositiveInt
    learning_rate: PositiveFloat
    encoder_learning_rate: PositiveFloat | None = None  # by default, the same
    schedule: Literal["linear", "constant"] = "linear"  # linear warms up, then decays to zero
    batch_tokens: PositiveInt = 1024
    batches_per_step: PositiveInt | None = None  # by default, one for each worker
    patience: PositiveInt | None = None  # stop after this many epochs with no better dev loss, and keep the best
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
    start_from: str | None = None  # shipped, or a tagger's run: fine-tune that in place of either
    optimiser: Optimiser
    tasks: list[Task] = ["emotion"]
    multi_label: bool = False
    window: int = 96
    min_confidence: float = 0
    mixed_messages: int = 0  # for the act task
    teacher: str | None = None  # the name of a run


class Lstm(Settings):
    vectors: Path | None = None  # a fastText .bin or .vec; by default, trained on the sources
    vector_width: PositiveInt = 300
    n_words: PositiveInt = 25_000
    width: PositiveInt
    n_layers: PositiveInt = 1  # of the encoder
    tied: bool = False  # the word vectors serve as the output layer too


class NonEmotion(Settings):
    """Which replies count as neutral. By default, those below the tagger's own `min_confidence`."""

    confidence: float | None = Field(None, ge=0, le=1)
    share: float | None = Field(None, ge=0, le=1)  # of the training replies


class GeneratorRecipe(Recipe):
    lstm: Lstm | None = None
    transformer: Transformer | None = None  # a pretrained encoder, under a decoder that can copy
    start_from: str | None = None  # shipped, or a generator's run: fine-tune that in place of either
    injections: list[InjectionName] | None = None  # by default, those of `start_from`, or else dec-rep
    drop_prob: float = Field(0.1, ge=0, lt=1)
    optimiser: Optimiser
    tagger: str = "shipped"  # or the name of a run
    judge: Path | None = None  # the recipe of a trained tagger, for evaluation only
    non_emotion: NonEmotion = NonEmotion(confidence=None, share=None)
    per_emotion: PositiveInt | None = None  # train on this many of each emotion, the clearest
    as_assistant: bool = True  # leave out replies that the filter refuses, or in which the tagger finds a risk
    min_words: PositiveInt = 1  # of the message and of the reply
    drop_duplicates: bool = True
    dev_share: float = Field(0.05, ge=0, lt=1)
    test_messages: PositiveInt = 500
    max_tokens: int = Field(30, ge=2)  # this and the next are by default those of `start_from`
    n_turns: PositiveInt = 1


KINDS: dict[str, type[Recipe]] = {
    "pos": PosRecipe,
    "act": ActRecipe,
    "emotion": EmotionRecipe,
    "generator": GeneratorRecipe,
}


def read_recipe(path: Path) -> Recipe:
    settings = _settings_in(path)
    try:
        recipe = KINDS[require_one_of(settings.get("kind"), KINDS, f"kind in {path}:")](**settings)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
        raise InputError(f"{path}: {'; '.join(problems)}.") from error
    if any((one.corpus is None) == (one.file is None) for one in [*recipe.sources, *recipe.held_out]):
        raise InputError(f"{path}: each source needs either `corpus` or `file`.")
    if isinstance(recipe, GeneratorRecipe) and None not in (recipe.non_emotion.share, recipe.non_emotion.confidence):
        raise InputError(f"{path}: `non_emotion` takes `share` or `confidence`, not both.")
    return recipe


def read_generator_recipe(path: Path) -> GeneratorRecipe:
    recipe = read_recipe(path)
    if not isinstance(recipe, GeneratorRecipe):
        raise InputError(f"{path} is of kind '{recipe.kind}', where 'generator' is needed.")
    return recipe


def _settings_in(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A recipe that `extends` another takes from it every top-level setting that it lacks."""
    if path.resolve() in children:
        raise InputError(f"{path} extends itself.")
    try:
        settings = _with_paths(yaml.safe_load(read_text(path)), path.resolve().parent)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected a mapping of settings.")
    if isinstance(settings.get("extends"), Path):
        return _settings_in(settings.pop("extends"), (*children, path.resolve())) | settings
    return settings


def _with_paths(value: Any, folder: Path, key: str = "") -> Any:
    if isinstance(value, dict):
        return {str(name): _with_paths(item, folder, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, folder) for item in value]
    return folder / Path(value).expanduser() if key in _PATH_KEYS and isinstance(value, str) else value
