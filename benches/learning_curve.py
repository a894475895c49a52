#!/usr/bin/env python3
"""Rules alone, model alone and both, against the size of the training corpus (Kim et al. 2021, section 6).

    pip install matplotlib
    benches/learning_curve.py target/release/rulec ../shared docs/learning-curve.svg

Each model is trained from nothing on a random sample of one corpus, with no silver text. A tenth of the
sample is held back to choose its epoch and cuts, so dev is only ever scored.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from accuracy import f1_scores

CORPORA = {"en": "ljspeech", "zh": "databaker"}
RUNS = {1_000: 5, 5_000: 5, 20_000: 3, 1_000_000: 3}
"""The samples taken at each size in words. The last size is the whole corpus."""
STUDENT_T = {3: 4.303, 5: 2.776}
CHARACTERS_A_WORD = 1.6
ROW = ">=2 all"

Point = tuple[int, float, float]
"""A size, the mean F1 there, and half the width of its 95% interval."""


def words_in(line: str, code: str) -> float:
    text = json.loads(line)["text"]
    return len(re.findall(r"\w", text)) / CHARACTERS_A_WORD if code == "zh" else len(text.split())


def sample(lines: list[str], code: str, size: int, seed: int) -> tuple[list[str], int]:
    chosen, words = [], 0.0
    for line in random.Random(seed).sample(lines, len(lines)):
        if words >= size:
            break
        chosen.append(line)
        words += words_in(line, code)
    return chosen, min(size, round(words))


def curves(rulec: Path, shared: Path, code: str, work: Path) -> dict[str, list[Point]]:
    folder = shared / "data" / code / "breaks" / CORPORA[code]
    dev, corpus = folder / "dev.jsonl.gz", work / "sample.jsonl"
    lines = gzip.decompress((folder / "train.jsonl.gz").read_bytes()).decode().splitlines()
    packs = {"both": work / f"{code}-both", "model alone": work / f"{code}-model"}
    subprocess.run([rulec, "new", packs["both"], "--lang", code], check=True, capture_output=True)
    shutil.copytree(packs["both"], packs["model alone"])
    (packs["model alone"] / "main.rules").write_text("")
    rules_alone = f1_scores(rulec, shared, dev, "--lang", code, "--rules-only")[ROW]
    points: dict[str, list[Point]] = {"rules alone": [], "model alone": [], "both": []}
    for size, runs in RUNS.items():
        for name, pack in packs.items():
            scores = []
            for seed in range(runs):
                chosen, words = sample(lines, code, size, seed)
                corpus.write_text("\n".join(chosen), "utf-8")
                flags = ["--fresh", "--corpus", str(corpus), "--seed", str(seed), "--threads", "1"]
                subprocess.run([rulec, "train", "--pack", pack, *flags], check=True, capture_output=True)
                scores.append(f1_scores(rulec, shared, dev, "--pack", pack)[ROW])
            points[name].append((words, statistics.mean(scores), STUDENT_T[runs] * statistics.stdev(scores) / runs**0.5))
        points["rules alone"].append((words, rules_alone, 0))
        cells = " | ".join(f"{curve[-1][1]:.1f} ± {curve[-1][2]:.1f}" for curve in points.values())
        print(f"| {code} | {words:,} | {cells} |", flush=True)
    return points


def draw(results: dict[str, dict[str, list[Point]]], path: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "rulec"})
    figure, panels = pyplot.subplots(1, len(results), figsize=(9, 3.4), layout="constrained")
    for panel, (code, points) in zip(panels, results.items(), strict=True):
        for name, curve in points.items():
            sizes, means, margins = zip(*curve, strict=True)
            panel.errorbar(sizes, means, margins, label=name, capsize=3)
        panel.set(title=f"{code}/{CORPORA[code]}", xscale="log", xlabel="training words", ylabel="F1, minor or more")
        panel.legend(frameon=False, loc="lower right")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/ and tools/score.py")
    parser.add_argument("chart", type=Path)
    args = parser.parse_args()
    print("| Language | Words | Rules alone | Model alone | Both |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        draw({code: curves(args.rulec, args.shared, code, Path(work)) for code in CORPORA}, args.chart)


if __name__ == "__main__":
    main()
