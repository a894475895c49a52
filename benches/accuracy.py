#!/usr/bin/env python3
"""Score each bundled pack on dev with the independent scorer, and fail below a floor.

    benches/accuracy.py target/release/rulec ../shared
"""

import argparse
import gzip
import json
import statistics
import sys
import tempfile
from pathlib import Path

from measure import output_of

ENGLISH = ["ljspeech", "libritts-sp", "naturalstories", "children"]
BREAK_FLOORS: list[tuple[str, list[str], dict[str, float]]] = [
    ("en", ENGLISH, {">=2 all": 72, ">=2 bare": 47.5}),
    ("ko", ["emotiontts"], {">=3 all": 83}),
    ("zh", ["databaker"], {">=1 all": 96.2, ">=2 all": 84, ">=3 all": 87}),
    ("th", ["proxy-tud-spaces"], {">=2 all": 54}),
    ("el", ["proxy-gdt-commas"], {">=2 all": 52}),
]
ANALYSER_FLOORS: list[tuple[str, str, dict[str, float]]] = [
    ("en", "ewt", {"upos": 93, "uas": 80}),
    ("ko", "kaist", {"tag": 90, "uas": 80}),
]


def f1_scores(rulec: Path, shared: Path, gold: Path, *flags: str | Path) -> dict[str, float]:
    """The scorer's F1 for each of its rows, for what `rulec phrase FLAGS` makes of a corpus."""
    text = gzip.decompress(gold.read_bytes())
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as predicted:
        predicted.write(output_of(rulec, "phrase", "--from", "jsonl", "--to", "jsonl", *flags, given=text))
        predicted.flush()
        rows = json.loads(output_of(sys.executable, shared / "tools/score.py", gold, predicted.name, "--json"))
    return {name: row["f1"] for name, row in rows.items()}


def holds(what: str, score: float, floor: float, detail: str = "") -> bool:
    print(f"{what:22} {score:6.2f}  floor {floor:<5} {'ok' if score >= floor else 'BELOW'}  {detail}".rstrip())
    return score >= floor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/ and tools/score.py")
    args = parser.parse_args()
    results = []
    for code, corpora, floors in BREAK_FLOORS:
        golds = [args.shared / "data" / code / "breaks" / name / "dev.jsonl.gz" for name in corpora]
        scores = [f1_scores(args.rulec, args.shared, gold, "--lang", code) for gold in golds]
        for row, floor in floors.items():
            each = ", ".join(f"{name} {score[row]:.1f}" for name, score in zip(corpora, scores, strict=True))
            results.append(holds(f"{code} {row}", statistics.mean(score[row] for score in scores), floor, each))
    for code, name, floors in ANALYSER_FLOORS:
        treebank = args.shared / "data" / code / "treebanks" / name / "dev.conllu.gz"
        measured = json.loads(output_of(args.rulec, "eval", treebank, "--lang", code, "--json"))
        results += [holds(f"{code} {name} {row}", measured[row], floor) for row, floor in floors.items()]
    sys.exit(0 if all(results) else "a pack has fallen below its floor")


if __name__ == "__main__":
    main()
