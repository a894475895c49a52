#!/usr/bin/env python3
"""Make a proxy corpus from plain text: a writer's commas or spaces are removed and become the breaks.

    scripts/proxy.py commas TEXT... --exclude DEV.jsonl.gz > proxy.jsonl

This is not speech. It stands in where a language has no corpus of pauses.
"""

import argparse
import gzip
import json
import re
from collections.abc import Iterator
from pathlib import Path

SHINGLE = 30
"""A text that shares this many letters in a row with an excluded corpus is left out."""
LONGEST = 300
"""Text without sentence ends is cut, at a space, once it has this many characters."""


def lines_of(path: Path) -> Iterator[str]:
    with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else path.open(encoding="utf-8") as file:
        yield from (line.strip() for line in file if line.strip())


def shingles(text: str) -> set[str]:
    letters = re.sub(r"\W", "", text.lower())
    return {letters[start : start + SHINGLE] for start in range(max(len(letters) - SHINGLE, 0) + 1)}


def by_commas(line: str) -> Iterator[list[str]]:
    """The stretches between commas. A comma inside a number stays."""
    yield re.split(r",(?=\s)", line)


def by_spaces(line: str) -> Iterator[list[str]]:
    """Runs of stretches between spaces. Around digits, Latin and the repeat mark a space is only spelling."""
    run: list[str] = []
    for stretch in [*line.split(), "."]:
        is_plain = not re.search(r"[!-~\d“”‘’ๆฯ]", stretch)
        if is_plain:
            run.append(stretch)
        if not is_plain or sum(map(len, run)) > LONGEST:
            if sum(map(len, run)) >= SHINGLE:
                yield run
            run = []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cue", choices=["commas", "spaces"])
    parser.add_argument("text", type=Path, nargs="+", help="a text a line, or an id, a tab and words joined by |")
    parser.add_argument("--exclude", type=Path, nargs="*", default=[], help="JSONL corpora that must stay unseen")
    args = parser.parse_args()
    unseen = {part for path in args.exclude for line in lines_of(path) for part in shingles(json.loads(line)["text"])}
    split, level = (by_commas, 2) if args.cue == "commas" else (by_spaces, 3)
    for path in args.text:
        for line in lines_of(path):
            for stretches in split(line.split("\t")[-1].replace("|", "")):
                text = "".join(stretches)
                ends = [len("".join(stretches[:count])) for count in range(1, len(stretches))]
                if unseen.isdisjoint(shingles(text)):
                    breaks = [{"at": at, "level": level} for at in ends]
                    print(json.dumps({"text": text, "breaks": breaks}, ensure_ascii=False))


if __name__ == "__main__":
    main()
