import math
from collections import Counter

import numpy as np
import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from emotion_models.decoding import END, START, StatePair, beam, decode, guided, sampler
from emotion_models.vocabulary import Vocabulary, names_in

A, B, C = 4, 5, 6
# The likeliest first token leads to a poorer reply (A C, 0.55 * 0.4 * 0.9) than the second does (B, 0.4 * 0.9).
CHAIN = {
    START: {A: 0.55, B: 0.4, C: 0.04, END: 0.01},
    A: {C: 0.4, END: 0.3, A: 0.2, B: 0.1},
    B: {END: 0.9, A: 0.05, B: 0.03, C: 0.02},
    C: {END: 0.9, A: 0.05, B: 0.03, C: 0.02},
    END: {A: 0.7, B: 0.1, C: 0.1, END: 0.1},
}


def decoded(choose, rows, max_tokens=6, chain=CHAIN):
    """The state sums the tokens so far, and is given back as the attention, to show which history a row has."""

    def step(previous, state):
        state = state + previous[:, None]
        tokens = np.array([list(chain[token]) for token in previous])
        return tokens, np.log([list(chain[token].values()) for token in previous]), state, state

    return decode(step, np.zeros((rows, 1)), max_tokens, choose)


def test_greedy_takes_the_likeliest_token_each_time():
    (one,) = decoded(beam(1), 1)
    assert (one.ids, one.is_complete) == ([A, C], True)
    assert one.mean_log_probability == pytest.approx(math.log(0.55 * 0.4 * 0.9) / 3)


def test_a_beam_finds_the_likelier_reply_for_each_message_with_its_own_history():
    found = decoded(beam(2), 4)
    assert [one.ids for one in found] == [[B], [A, C]] * 2
    assert found[0].mean_log_probability == pytest.approx(math.log(0.4 * 0.9) / 2)
    assert found[3].attention.ravel().tolist() == [START, START + A]


def test_a_beam_may_be_wider_than_the_vocabulary():
    found = [one.ids for one in decoded(beam(16), 16) if one.is_complete]
    assert found[0] == [B]
    assert [A, C] in found
    assert [] not in found


def test_a_reply_that_runs_out_of_room_is_incomplete():
    (one,) = decoded(beam(1), 1, max_tokens=2)
    assert (one.ids, one.is_complete) == ([A, C], False)


@pytest.mark.parametrize("choose", [beam(1), sampler([np.random.default_rng(0)], 1, 1, 0.5)])
def test_no_reply_is_empty(choose):
    assert decoded(choose, 1, chain=CHAIN | {START: {END: 0.97, B: 0.02, A: 0.006, C: 0.004}})[0].ids == [B]


@pytest.mark.parametrize(("temperature", "share"), [(1, 0.55 / 0.95), (0.25, 0.55**4 / (0.55**4 + 0.4**4))])
def test_sampling_follows_the_tempered_probabilities_and_skips_unlikely_tokens(temperature, share):
    firsts = Counter(one.ids[0] for one in decoded(sampler([np.random.default_rng(0)], 3000, temperature, 0.1), 3000))
    assert set(firsts) == {A, B}
    assert firsts[A] / 3000 == pytest.approx(share, abs=0.03)


@pytest.fixture
def vocabulary():
    words = "[PAD] [CLS] [SEP] [UNK] a b c d e i ' m sorry , sam . on monday ##s ?".split()
    tokenizer = Tokenizer(models.WordPiece({word: at for at, word in enumerate(words)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.BertPreTokenizer()
    return Vocabulary(tokenizer, {"i": "I", "mondays": "Mondays"}, max_tokens=4, n_turns=2)


def test_the_newest_turn_comes_first_and_long_turns_keep_their_end(vocabulary):
    tokens = [vocabulary.tokens[at] for at in vocabulary.source(["sorry", "c b a", "a b c d e"])]
    assert tokens == "[CLS] b c d e [SEP] b a [SEP]".split()
    assert [vocabulary.tokens[at] for at in vocabulary.target("a b c d e")] == "[CLS] a b c [SEP]".split()


def test_spacing_capitals_and_the_users_names_are_put_back(vocabulary):
    ids = vocabulary.ids("i'm sorry, sam. on mondays?")
    assert vocabulary.text(ids, names_in("Hello, this is Sam")) == "I'm sorry, Sam. On Mondays?"
    assert names_in("Sadly my TV in Paris is BROKEN") == {"tv": "TV", "paris": "Paris"}


def test_guidance_favours_what_neutral_would_not_say():
    def offering(shares):
        return lambda _, state: (np.array([list(shares)]), np.log([list(shares.values())]), state + 1, None)

    step = guided(offering({A: 0.5, B: 0.3, END: 0.2}), offering({A: 0.8, C: 0.1, B: 0.1}), 1)
    tokens, scores, states, _ = step(np.array([START]), StatePair(np.zeros(1), np.ones(1)))
    expected = np.array([0.5**2 / 0.8, 0.3**2 / 0.1, 0.2**2 / 0.1])
    assert tokens.tolist() == [[A, B, END]]
    assert np.exp(scores[0]) == pytest.approx(expected / expected.sum())
    assert (states.own, states.plain) == (1, 2)
