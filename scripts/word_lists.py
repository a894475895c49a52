#!/usr/bin/env python3
"""Write the segmenters' word lists from the jieba and pythainlp packages.

pip install jieba pythainlp && scripts/word_lists.py DATA/derived
"""

import argparse
import math
from importlib.metadata import distribution
from pathlib import Path

CHINESE_WORDS = 130_000
"""The rarer words of jieba's list cost space and gain nothing."""
CHINESE_TAGS = ("nr", "ns", "nt", "nz", "n", "v", "a", "d", "m", "i", "l", "t", "r")


def lines_of(package: str, name: str) -> list[str]:
    return Path(str(distribution(package).locate_file(f"{package}/{name}"))).read_text("utf-8-sig").splitlines()


def chinese() -> list[str]:
    """Each word with its coarse part of speech and the order of its frequency."""
    entries = [line.split() for line in lines_of("jieba", "dict.txt")]
    entries.sort(key=lambda entry: -int(entry[1]))
    rows = []
    for word, count, tag in entries[:CHINESE_WORDS]:
        coarse = next((known for known in CHINESE_TAGS if tag.startswith(known)), "x")
        rows.append(f"{word}\t{coarse}{min(int(math.log10(int(count))), 4)}")
    return rows


def thai() -> list[str]:
    return [word for word in lines_of("pythainlp", "corpus/words_th.txt") if " " not in word and len(word) <= 16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in (("zh-words.tsv", chinese()), ("th-words.tsv", thai())):
        (folder / name).write_text("\n".join(rows) + "\n", "utf-8")


if __name__ == "__main__":
    main()
