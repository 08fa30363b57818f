import os

import pytest
from hypothesis import settings

from emotion_models import ActClassifier, EmotionTagger, ReplyGenerator, Responder

os.environ["RASA_TELEMETRY_ENABLED"] = "false"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def acts():
    return ActClassifier.load()


@pytest.fixture(scope="session")
def tagger():
    return EmotionTagger.load()


@pytest.fixture(scope="session")
def generator():
    return ReplyGenerator.load()


@pytest.fixture(scope="session")
def responder(generator, tagger, acts):
    return Responder(generator, tagger, acts, seed=0)
