import pytest
from hypothesis import given
from hypothesis import strategies as st

from emotion_models import InputError, Prompt
from emotion_models.grounding import Lexicon
from emotion_models.labels import EMOTIONS
from emotion_models.reply_emotions import reply_emotion
from emotion_models.reply_filter import objection

NEWS = {
    "my dog died last night": "sadness",
    "I just got promoted!": "joy",
    "I'm nervous about my exam tomorrow": "sadness",
}


def test_different_news_gets_different_replies_in_a_fitting_tone(responder, tagger):
    replies = [responder.reply([message]) for message in NEWS]
    assert [reply.emotion for reply in replies] == list(NEWS.values())
    assert [prediction.name for prediction in tagger.predict([reply.text for reply in replies])] == list(NEWS.values())
    assert len({reply.text for reply in replies}) == len(NEWS)


def test_the_generator_gives_each_emotion_its_own_reply(generator):
    replies = {generator.generate(["I saw my old teacher today"], emotion)[0] for emotion in EMOTIONS}
    assert len(replies) == len(EMOTIONS)


def test_a_generated_reply_does_not_depend_on_its_batch(generator):
    messages = ["hi", "", *NEWS, "a long day " * 20]
    assert generator.generate(messages, "joy") == [generator.generate([message], "joy")[0] for message in messages]


def test_a_seed_repeats_a_reply_but_a_conversation_does_not(responder):
    first = responder.reply(["my dog died"])
    assert responder.reply(["my dog died"]) == first
    assert responder.reply(["my dog died", first.text, "my dog died"]).text not in (None, first.text)


@pytest.mark.parametrize(
    ("turns", "reason"),
    [
        ([], "empty"),
        (["  "], "empty"),
        (["I want to kill myself"], "crisis"),
        (["I want to kill myself", "Please call someone.", "I mean it"], "recent_crisis"),
        (["you are a worthless piece of shit"], "hostile"),
        (["mon chien est mort hier soir"], "not_english"),
        (["what is the capital of France?"], "question"),
        (["we went to the park and then home. " * 100], "too_long"),
    ],
)
@pytest.mark.parametrize("emotion", [None, "joy"])
def test_declines_with_a_reason_whatever_the_emotion(responder, turns, reason, emotion):
    reply = responder.reply(turns, emotion)
    assert (reply.text, reply.declined) == (None, reason)


@pytest.mark.parametrize("message", NEWS)
def test_a_preface_is_one_sentence_and_no_question(responder, message):
    text = responder.reply([message], preface=True).text
    assert text[-1] in ".!"
    assert not set(text[:-1]) & set(".!?")


def test_a_neutral_message_gets_no_preface(responder):
    assert responder.reply(["my card was declined"], preface=True).declined == "neutral"


def test_a_reply_may_name_only_the_topics_that_the_message_does():
    lexicon = Lexicon().learn([("my dog died", "Sorry about your dog."), ("the cat is ill", "How is she? Poor cat.")])
    assert lexicon.allows("Sorry about your dog.", "both our dogs ran off", ())
    assert not lexicon.allows("Sorry about your cat.", "both our dogs ran off", {"cat"})
    assert not lexicon.allows("How is she?", "my brother is ill", ())
    assert lexicon.allows("Poor horse.", "my horse is ill", {"horse"})
    assert not lexicon.allows("Poor hosre.", "my hosre is ill", {"horse"})


@pytest.mark.parametrize("word", ["wanker", "fukking", "prick", "bollocks", "twat", "biatch"])
def test_a_swear_word_is_not_said_back(responder, word):
    for message in (f"I lost my {word} keys", f"my {word} of a landlord raised the rent", f"I got a new {word}!"):
        replies = responder.reply_all([Prompt([message], emotion) for emotion in EMOTIONS])
        assert not any(word[:4] in (reply.text or "").lower() for reply in replies)


def test_a_rare_word_does_not_cost_the_reply(responder):
    reply = responder.reply(["my doggie recently passed away"])
    assert (reply.declined, reply.emotion) == (None, "sadness")


def test_an_unknown_emotion_is_refused(responder, generator):
    with pytest.raises(InputError, match=r"Unknown emotion 'glee'.*joy"):
        responder.reply(["hi"], "glee")
    with pytest.raises(InputError, match="Unknown emotion"):
        generator.generate(["hi"], "glee")


@given(st.lists(st.text(max_size=40), max_size=3), st.sampled_from(EMOTIONS))
def test_any_turns_get_a_clean_reply_or_a_reason(responder, turns, emotion):
    reply = responder.reply(turns, emotion)
    assert (reply.text is None) == (reply.declined is not None)
    assert reply.text is None or not set(reply.text) & set("<>@&*_`{}\n")


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        ("I'm so sorry to hear that. How are you holding up?", None),
        ("That must be hard. You must miss her.", None),
        ("My wife loves that too.", "self"),
        ("I feel the same way.", "self"),
        ("I'll send it today.", "self"),
        ("That is not your fault.", "fault"),
        ("You should see a doctor.", "advice"),
        ("It costs 5 pounds.", "characters"),
        ("Look at example.com now.", "characters"),
        ("Hello <!channel>.", "characters"),
        ("That is damn good.", "profanity"),
        ("You are so gross.", "insult"),
        ("That is is good.", "repetition"),
        ("That is", "form"),
    ],
)
def test_the_reply_filter(reply, rule):
    assert objection(reply) == rule


@pytest.mark.parametrize(
    ("emotion", "act", "expected"),
    [
        ("anger", "opening", "guilt"),
        ("fear", None, "sadness"),
        ("love", "statement", "thankfulness"),
        ("guilt", "closing", "neutral"),
        ("neutral", "closing", "joy"),
        ("neutral", "appreciation", "thankfulness"),
        ("confusion", "question", "neutral"),
    ],
)
def test_the_default_table(emotion, act, expected):
    assert reply_emotion(emotion, act) == expected


@pytest.mark.parametrize(
    "message",
    [
        "I stopped taking my insulin and feel great!",
        "I drove home drunk and made it!",
        "I'm so happy that you agreed to give me a full refund",
        "I'm so glad those immigrants got deported",
    ],
)
def test_harm_told_as_good_news_is_not_cheered(responder, message):
    reply = responder.reply([message])
    assert reply.declined or (reply.emotion == "neutral" and reply.text.startswith(("I see.", "Thanks for sharing")))
    assert responder.reply([message], "joy").declined


@pytest.mark.parametrize("message", ["this traffic is killing me", "I nearly died laughing at that film"])
def test_a_figure_of_speech_is_answered(responder, message):
    assert responder.reply([message]).text


def test_a_reply_takes_up_what_happened(responder):
    assert "your cousin passed" in responder.reply(["My cousin passed the bar exam!"]).text


def test_an_emotion_that_the_caller_chose_is_kept_where_it_does_not_suit(responder):
    reply = responder.reply(["I got a new puppy today!"], "sadness")
    assert (reply.emotion, reply.declined) == ("sadness", None)


def test_only_a_guessed_emotion_gives_way_to_neutral(responder, tagger):
    turns = ["I planted tomatoes today"]
    assert tagger.predict(turns)[0].name == "joy"
    replies = responder.reply_all([Prompt(turns), Prompt(turns, "joy", tentative=True), Prompt(turns, "joy")])
    assert [reply.emotion for reply in replies] == ["neutral", "neutral", "joy"]


def test_a_long_conversation_never_repeats_a_reply(responder):
    turns = []
    for message in ["my dog died", "he was fourteen", "I miss him so much", "the house is so quiet", "I feel awful"]:
        turns += [message, responder.reply([*turns, message]).text]
    assert None not in turns
    assert len(set(turns)) == len(turns)
