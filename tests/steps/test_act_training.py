import numpy as np
import pytest
import spacy
from sklearn.ensemble import RandomForestClassifier
from spacy.training import Example

from emotion_models import ActClassifier, ModelError
from emotion_models.folder import ModelFolder
from emotion_models.paper_features import analyse, feature_matrix
from emotion_models.pos_tagging import NltkTagger, SpacyTagger, tokenise
from emotion_training.act_heads import forest_of

THINGS = "book car dog door key lamp map pen ring shoe table train cup hat bag coat".split()
ROWS = [(f"where is the {thing} ?", "question") for thing in THINGS]
ROWS += [(f"I really like the old {thing} in our garden", "statement") for thing in THINGS]
UNSEEN = ["where is the bus ?", "I really like the old tree in our garden"]


@pytest.fixture(scope="module")
def spacy_pipeline(tmp_path_factory):
    """A real spaCy tagger, trained here because spaCy's own models are a download."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    tags = {"question": "WRB VBZ DT NN .", "statement": "PRP RB VBP DT JJ NN IN PRP$ NN"}
    examples = [Example.from_dict(nlp.make_doc(text), {"tags": tags[act].split()}) for text, act in ROWS]
    nlp.initialize(lambda: examples)
    for _ in range(15):
        nlp.update(examples)
    nlp.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return str(folder)


@pytest.mark.parametrize(
    ("features", "classifier"),
    [
        (["paper"], "forest"),
        (["paper"], "svm"),
        (["triplets"], "logistic"),
        (["triplets", "words", "characters"], "svm"),
    ],
)
def test_each_model_learns_and_loads(run_recipe, table, features, classifier):
    folder = run_recipe("act", kind="act", features=features, classifier=classifier, sources=table("text act", ROWS))
    assert [one.name for one in ActClassifier.load(folder).predict(UNSEEN)] == ["question", "statement"]


def test_a_model_trained_on_spacy_tags_uses_spacy(run_recipe, table, spacy_pipeline):
    recipe = {"features": ["triplets"], "classifier": "svm", "pos_tagger": f"spacy:{spacy_pipeline}"}
    folder = run_recipe("act", kind="act", sources=table("text act", ROWS), **recipe)
    model = ActClassifier.load(folder)
    assert not (folder / "pos_tagger.json").exists()
    assert "t:WRB-VBZ-DT" in model.terms(UNSEEN)[0]
    assert [one.name for one in model.predict(UNSEEN)] == ["question", "statement"]


def test_a_missing_spacy_pipeline_is_named():
    with pytest.raises(ModelError, match="no_such_pipeline"):
        SpacyTagger("no_such_pipeline")


def test_the_perceptron_learns_spacys_tags(run_recipe, table, spacy_pipeline):
    folder = run_recipe("pos", kind="pos", spacy_model=spacy_pipeline, sources=table("text act", ROWS))
    assert NltkTagger(ModelFolder.read("pos", folder)).tags(UNSEEN[0].split()) == ["WRB", "VBZ", "DT", "NN", "."]


def test_the_papers_seventeen_features():
    sentence = analyse("What do you want with two dogs?", NltkTagger(ModelFolder.read("act")), ())
    frequent = {"question": ["WP-VBP-PRP"], "statement": ["PRP-VB-IN", "DT-JJ-NN"], "a": [], "b": [], "c": [], "d": []}
    scores, counts, tags = [2, 1, 0, 0, 0, 0], [1, 7, 7], [0, 0, 1, 1, 0, 1, 1, 0]
    assert feature_matrix([sentence], frequent).tolist() == [scores + counts + tags]


def test_the_stored_forest_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    features, labels = rng.integers(0, 6, (300, 5)).astype(np.float32), rng.choice(["a", "b", "c"], 300)
    model = RandomForestClassifier(10, random_state=0).fit(features[:200], labels[:200])
    np.testing.assert_allclose(forest_of(model).probabilities(features), model.predict_proba(features), atol=1e-6)


def test_clitics_are_split_as_in_the_penn_treebank():
    assert tokenise("I don't think it's Bob's...") == ["I", "do", "n't", "think", "it", "'s", "Bob", "'s", "..."]
