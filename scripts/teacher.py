#!/usr/bin/env python3
"""Make silver text: fine-tune a BERT-size model on break corpora, then write its odds for plain text.

    pip install torch transformers
    scripts/teacher.py bert-base-cased --corpus train.jsonl --text book.txt > silver.jsonl

The output is model-labelled, and carries the licence of the corpora that the teacher learned from.
"""

import argparse
import json
import random
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from proxy import lines_of
from transformers import AutoModelForTokenClassification, AutoTokenizer

BATCH = 16
IGNORED = -100


def word_ends(text: str, offsets: list[list[int]]) -> list[int | None]:
    """For each token, the juncture that it ends at, if it ends a word or lies in a script without spaces."""

    def is_spoken(at: int) -> bool:
        return at < len(text) and unicodedata.category(text[at])[0] in "LNM"

    def is_unspaced(at: int) -> bool:
        return unicodedata.name(text[at], "").startswith(("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER"))

    return [
        end if end > start and is_spoken(end - 1) and (not is_spoken(end) or is_unspaced(end - 1)) else None
        for start, end in offsets
    ]


def batches(tokenizer: Any, items: list[dict[str, Any]]) -> Iterator[tuple[list[Any], Any, list[list[int | None]]]]:
    for start in range(0, len(items), BATCH):
        batch = items[start : start + BATCH]
        texts = [item["text"] for item in batch]
        inputs = tokenizer(texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt")
        offsets = inputs.pop("offset_mapping").tolist()
        yield batch, inputs, [word_ends(text, spans) for text, spans in zip(texts, offsets, strict=True)]


def fine_tune(model: Any, tokenizer: Any, corpus: list[dict[str, Any]], epochs: int) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), lr=4e-5)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, epochs * (len(corpus) // BATCH + 1))
    model.train()
    for _ in range(epochs):
        random.shuffle(corpus)
        for batch, inputs, ends in batches(tokenizer, corpus):
            levels = [{found["at"]: min(found["level"], 3) for found in item["breaks"]} for item in batch]
            labels = [
                [IGNORED if at is None else known.get(at, 0) for at in row]
                for known, row in zip(levels, ends, strict=True)
            ]
            model(**inputs.to(model.device), labels=torch.tensor(labels, device=model.device)).loss.backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()


def label(model: Any, tokenizer: Any, texts: list[str]) -> Iterator[dict[str, Any]]:
    model.eval()
    fitting = [{"text": text} for text in texts if len(tokenizer.tokenize(text)) < tokenizer.model_max_length - 2]
    for batch, inputs, ends in batches(tokenizer, fitting):
        with torch.no_grad():
            chances = model(**inputs.to(model.device)).logits.softmax(-1)
        at_least = (100 * chances.flip(-1).cumsum(-1).flip(-1)[..., 1:]).round().int().tolist()
        for item, row, odds in zip(batch, ends, at_least, strict=True):
            junctures = [[at, *each] for at, each in zip(row, odds, strict=True) if at is not None][:-1]
            yield item | {"odds": [juncture for juncture in junctures if juncture[1] > 0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", help="a name on huggingface.co, or a folder")
    parser.add_argument("--corpus", type=Path, nargs="+", required=True, help="JSONL with breaks")
    parser.add_argument("--text", type=Path, nargs="+", required=True, help="a sentence a line")
    parser.add_argument("--epochs", type=int, default=2)
    args = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForTokenClassification.from_pretrained(args.model, num_labels=4)
    model.to("cuda" if torch.cuda.is_available() else "cpu")
    fine_tune(model, tokenizer, [json.loads(line) for path in args.corpus for line in lines_of(path)], args.epochs)
    for line in label(model, tokenizer, [text for path in args.text for text in lines_of(path)]):
        print(json.dumps(line, ensure_ascii=False))


if __name__ == "__main__":
    main()
