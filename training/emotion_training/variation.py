"""Rewrites clean examples in the ways that people really type."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from emotion_training.corpora.example import Example

EMOJI = {
    "anger": "😠 😡 🤬 😤 👿 💢 🖕 🙄 😒 😾 👎 >:( >:-( -_-",
    "disgust": "🤢 🤮 🤢🤮",
    "fear": "😨 😰 😱 😟 😧 😬 🫣 🙀 😓",
    "joy": "😀 😃 😄 😁 😆 😂 🤣 😊 🥳 🎉 🎊 🤩 🙌 😸 😎 💃 :) :-) :D :-D =) ^_^ ^^ xD XD \\o/",
    "sadness": "😢 😭 😞 😔 ☹ 🙁 😿 💔 😥 🥺 😣 😩 :( :-( :'( =( T_T ;_; </3",
    "surprise": "😮 😲 😯 🤯 😳 :o :O :-O O_O o_O",
    "love": "❤ 😍 🥰 😘 💕 💖 💗 💙 💜 💞 💓 ♥ 😻 🫶 <3 :*",
    "neutral": "📦 📞 📅 💳 🚗 ✈ 🏠 📧 🛒 📱 💻 🔑 ⏰ 📍 🍕 ☕ 🤔 👋 👇 ✅ 📝 🚚 ❓ 👍",
}
CHAT_SPELLINGS = {
    "you": "u", "your": "ur", "you're": "ur", "are": "r", "please": "pls", "thanks": "thx", "because": "cuz",
    "to": "2", "for": "4", "what": "wat", "really": "rly", "so": "sooo", "people": "ppl", "tomorrow": "tmrw",
    "with": "w", "and": "n", "the": "da", "love": "luv", "sorry": "sry", "about": "abt", "great": "gr8",
}  # fmt: skip
POLITE_OPENERS = ("hi, ", "Hello. ", "hey ", "Excuse me, ", "Good morning, ", "ok so ", "hi there ", "well ")


def vary(text: str, rng: random.Random) -> str:
    """The same message, typed another way."""
    if rng.random() < 0.3:
        text = " ".join(CHAT_SPELLINGS.get(word.lower(), word) if rng.random() < 0.7 else word for word in text.split())
    if rng.random() < 0.4:
        text = " ".join(_typo(word, rng) if rng.random() < 0.15 else word for word in text.split())
    if rng.random() < 0.4:
        text = re.sub(r"(?<=\w)[.,!?]+(?=\s|$)|(?<=\w)'(?=\w)", "", text)
    if rng.random() < 0.5:
        text = text.replace("?", "") or text
    roll = rng.random()
    return text.lower() if roll < 0.4 else text.upper() if roll < 0.48 else text


def with_lead_in(example: Example, plain_texts: Sequence[str], rng: random.Random) -> Example:
    """Sometimes put a greeting or a plain account first, so that feeling is found at the end of a long message."""
    roll = rng.random()
    if roll >= 0.2 or example.labels.get("language") == "other":
        return example
    if roll < 0.1 and plain_texts:
        sentences = (sentence.rstrip(".?") for sentence in rng.choices(plain_texts, k=rng.randint(1, 6)))
        act = {} if example.labels.get("act") in (None, "question") else {"act": "statement"}
        return replace(example, text=". ".join([*sentences, example.text]), labels=example.labels | act)
    return replace(example, text=rng.choice(POLITE_OPENERS) + example.text)


def with_addressee(text: str, rng: random.Random) -> str:
    """The same message, addressed to someone by a made-up name or handle."""
    name = "".join(rng.choice("bdjklmnrst") + rng.choice("aeiou") for _ in range(rng.randint(2, 3)))
    name = rng.choice((name.title(), f"@{name}", f"{name}{rng.randrange(10, 2000)}", f"{name}_{rng.randrange(10, 99)}"))
    body = text.rstrip(".!?")
    return rng.choices((f"{body} {name}{text[len(body) :]}", f"{name} {text}", f"{name}, {text}"), (6, 1, 1))[0]


def with_emoji(example: Example, rng: random.Random) -> Example:
    """Give a neutral message the emotion of a random emoji, and any other an emoji that agrees with it."""
    emotion = example.labels.get("emotion")
    if emotion not in EMOJI:
        return example
    if emotion == "neutral":
        emotion = rng.choice([*EMOJI, "neutral"])
    emoji = rng.choice(EMOJI[emotion].split())
    emoji *= 1 if emoji.isascii() else rng.choice((1, 1, 2, 3))
    text = rng.choices((f"{example.text} {emoji}", f"{emoji} {example.text}", emoji), weights=(8, 1, 1))[0]
    labels = {task: label for task, label in example.labels.items() if task != "act" or text != emoji}
    return replace(example, text=text, labels=labels | {"emotion": emotion})


def _typo(word: str, rng: random.Random) -> str:
    if len(word) < 4 or not word.isalpha():
        return word
    at = rng.randrange(1, len(word) - 1)
    head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    middles = (following, following + letter, letter * 2 + following, rng.choice("aeiou") + following)
    return head + rng.choice(middles) + tail
