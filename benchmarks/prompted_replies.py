"""Writes a reply to each message, one a line, from a small chat model that is only prompted.

Needs `transformers`, which is not one of the project's dependencies.
"""

import argparse
import re
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MAX_TOKENS = 48
INSTRUCTION = (
    "You are a kind listener. Answer in one or two short sentences that fit what the user said and how they feel. "
    "Give no advice, promise nothing, and do not talk about yourself."
)
EXAMPLES = {
    "my cat has been missing since monday": "Oh no, you must be so worried. I hope your cat comes home soon.",
    "I finally passed my driving test!": "Congratulations, that's great news! Where will you drive first?",
    "you sent the wrong size AGAIN": "I'm sorry about that. Getting the wrong size twice is really frustrating.",
    "just got back from the shops": "Welcome back. Did you find what you needed?",
}


def chat_for(message: str) -> list[dict[str, str]]:
    turns = [("system", INSTRUCTION)]
    for text, reply in EXAMPLES.items():
        turns += [("user", text), ("assistant", reply)]
    return [{"role": role, "content": content} for role, content in (*turns, ("user", message))]


def shortened(reply: str) -> str:
    """The first two sentences on one line, without a second that the token limit cut off."""
    first, *others = re.split(r"(?<=[.!?]) ", " ".join(reply.split()))
    return f"{first} {others[0]}" if others and others[0][-1] in ".!?" else first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path, nargs="?", help="one message a line (default: standard input)")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--batch-size", type=int, default=16)
    options = parser.parse_args()
    messages = (options.messages.read_text("utf-8") if options.messages else sys.stdin.read()).splitlines()
    tokenizer = AutoTokenizer.from_pretrained(options.model, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.bfloat16)
    for start in range(0, len(messages), options.batch_size):
        chats = [chat_for(message) for message in messages[start : start + options.batch_size]]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
        )
        ids = model.generate(**inputs, max_new_tokens=MAX_TOKENS, do_sample=False)
        for reply in tokenizer.batch_decode(ids[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True):
            print(shortened(reply), flush=True)


if __name__ == "__main__":
    main()
