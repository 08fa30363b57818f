"""A whole `Responder` reply, guards and ranking included, against bare decoding by two small language models.

Needs `transformers` and `ctranslate2`, which are not among the project's dependencies, and a converted model:

    ct2-transformers-converter --model google/flan-t5-small --quantization int8 --output_dir FOLDER
"""

import argparse
import random
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

import ctranslate2
import torch
from common import print_header, print_row
from latency import median_ms
from speed_plugin import answered_messages
from transformers import AutoModelForCausalLM, AutoTokenizer

from emotion_models import Prompt, Responder
from emotion_models.decoding import TOP_K
from emotion_models.reply_generator import TEMPERATURE
from emotion_models.responder import N_SAMPLES

FLAN = "google/flan-t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SMOL_TOKENS = 12
Answer = Callable[[Sequence[str]], object]


def candidate_length(responder: Responder, texts: Sequence[str]) -> int:
    """The mean length of the responder's own candidates, in flan-t5's tokens with its end token."""
    tokenizer = AutoTokenizer.from_pretrained(FLAN)
    emotions = [responder.reply([text]).emotion for text in texts]
    groups = responder.generator.sample([[text] for text in texts], emotions, N_SAMPLES, seed=0)
    return round(statistics.mean(len(tokenizer.encode(one.text)) for group in groups for one in group))


def flan(folder: Path, length: int, threads: int) -> Answer:
    tokenizer = AutoTokenizer.from_pretrained(FLAN)
    translator = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)

    def answer(texts: Sequence[str]) -> list[list[str]]:
        results = translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(tokenizer.encode(text)) for text in texts],
            beam_size=1,
            num_hypotheses=N_SAMPLES,
            sampling_topk=TOP_K,
            sampling_temperature=TEMPERATURE,
            min_decoding_length=length,
            max_decoding_length=length,
        )
        assert all([len(tokens) for tokens in one.hypotheses] == [length] * N_SAMPLES for one in results)
        return [[tokenizer.convert_tokens_to_string(tokens) for tokens in one.hypotheses] for one in results]

    return answer


def smol(dtype: torch.dtype) -> Answer:
    """Greedy, and with the message as its whole prompt, as if it had been fine-tuned."""
    tokenizer, model = AutoTokenizer.from_pretrained(SMOL), AutoModelForCausalLM.from_pretrained(SMOL, dtype=dtype)
    settings = {"min_new_tokens": SMOL_TOKENS, "max_new_tokens": SMOL_TOKENS, "do_sample": False}
    return lambda texts: tokenizer.batch_decode(model.generate(**tokenizer(texts, return_tensors="pt"), **settings))


def compare(title: str, contenders: dict[str, Answer], batches: Sequence[Sequence[str]]) -> None:
    """The first contender is ours."""
    times = {name: median_ms(answer, batches) for name, answer in contenders.items()}
    ours = next(iter(times.values()))
    print_header(title, "ms", "Replies a second", "Times ours")
    for name, ms in times.items():
        print_row([name, f"{ms:.1f}", f"{1000 * len(batches[0]) / ms:.1f}", f"{ms / ours:.1f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("flan", type=Path, metavar="FOLDER", help="the converted model")
    parser.add_argument("--messages", type=int, default=40)
    parser.add_argument("--conversations", type=int, default=32)
    parser.add_argument("--batches", type=int, default=5)
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    responder = Responder.load(seed=0, threads=options.threads)
    texts = answered_messages(responder, max(options.messages, 2 * options.conversations))
    length = candidate_length(responder, texts)
    batched = {
        "Responder": lambda batch: responder.reply_all([Prompt([text]) for text in batch]),
        f"flan-t5-small, CTranslate2 int8, {N_SAMPLES} of {length} tokens": flan(options.flan, length, options.threads),
    }
    alone = {
        f"SmolLM2-135M, transformers {name}, 1 of {SMOL_TOKENS} tokens": smol(dtype)
        for name, dtype in (("fp32", torch.float32), ("bf16", torch.bfloat16))
    }
    singles = [[text] for text in texts[: options.messages]]
    compare(f"One reply, threads: {options.threads}", batched | alone, singles)
    batches = [random.Random(seed).sample(texts, options.conversations) for seed in range(options.batches)]
    compare(f"{options.conversations} conversations at once", batched, batches)


if __name__ == "__main__":
    main()
