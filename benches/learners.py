#!/usr/bin/env python3
"""rulec's learners beside Weka's, on one exported feature table: F1, CPU time and the ranking of features.

    learners.py RULEC CORPUS.jsonl[.gz] [--lang en] [--train 2000] [--test 1500]

The table has no word forms and two classes, and errors count alike, as they do in Weka. A learner's time is
the CPU time of a run that trains and tests it, less that of a run that only loads the same data. Both
programs get one thread. Needs Debian's `weka`.
"""

import argparse
import csv
import gzip
import itertools
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

K2 = ["-D", "-Q", "weka.classifiers.bayes.net.search.local.K2", "--", "-P", "2"]
PEERS = {
    "c45": ["trees.J48"],
    "ripper": ["rules.JRip"],
    "naive-bayes": ["bayes.NaiveBayes"],
    "bayes-net": ["bayes.BayesNet", *K2],
    "nearest-neighbour": ["lazy.IBk"],
}
# Weka's search for neighbours would take many minutes on all of the test utterances.
NEIGHBOUR_UTTERANCES = 150
# RIPPER draws its pruning rows at random, and one draw can move F1 by a point or two.
RIPPER_SEEDS = 3


@dataclass
class Result:
    f1: float
    seconds: float


def run(command: list[str]) -> tuple[str, float]:
    """A command's output, and the CPU seconds that it took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Bench:
    """One corpus, split once, as JSONL for rulec and as ARFF for Weka."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.rulec: str = options.rulec
        self.java = ["java", "-Xmx2g", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-cp", options.jar]
        self.flags = ["--lang", options.lang, "--no-words", "--level", "minor", "--unweighted"]
        self.folder = folder
        opener = gzip.open if options.corpus.endswith(".gz") else open
        with opener(options.corpus, "rt", encoding="utf-8") as lines:
            read = map(json.loads, itertools.islice(lines, options.train + options.test))
            distinct = {"".join(filter(str.isalnum, u["text"].lower())): u for u in read}
        utterances = [json.dumps({**u, "id": str(n)}) + "\n" for n, u in enumerate(distinct.values())]
        spans = {
            "all": range(len(utterances)),
            "train": range(options.train),
            "test": range(options.train, len(utterances)),
            "few": range(options.train, options.train + NEIGHBOUR_UTTERANCES),
        }
        for name, span in spans.items():
            (folder / f"{name}.jsonl").write_text("".join(utterances[span.start : span.stop]))
        for ending in ("arff", "csv"):
            export = ["--export", self.path(f"table.{ending}")]
            run([self.rulec, "features", self.path("all.jsonl"), *export, *self.flags])
        with open(folder / "table.csv", encoding="utf-8", newline="") as table:
            owners = [int(row["utterance"]) for row in csv.DictReader(table)]
        header, data = (folder / "table.arff").read_text(encoding="utf-8").split("@data\n")
        self.rows: dict[str, list[str]] = {}
        for name, span in spans.items():
            self.rows[name] = [row for row, n in zip(data.splitlines(), owners, strict=True) if n in span]
            text = header + "@data\n" + "\n".join(self.rows[name]) + "\n"
            (folder / f"{name}.arff").write_text(text, encoding="utf-8")

    def path(self, name: str) -> str:
        return str(self.folder / name)

    def weka(self, peer: list[str], test: str) -> Result:
        files = ["-t", self.path("train.arff"), "-T", self.path(f"{test}.arff"), "-o", "-v"]
        output, seconds = run([*self.java, f"weka.classifiers.{peer[0]}", *files, *peer[1:]])
        (_, false), (missed, hit) = [map(int, row) for row in re.findall(r"(\d+) +(\d+) \|", output)[-2:]]
        return Result(200 * hit / max(2 * hit + false + missed, 1), seconds)

    def ours(self, system: str, test: str, seed: int = 1) -> Result:
        corpora = [self.path("train.jsonl"), "--test", self.path(f"{test}.jsonl")]
        choice = ["--systems", system, "--seed", str(seed), "--json"]
        output, seconds = run([self.rulec, "compare", *corpora, *choice, *self.flags])
        return Result(json.loads(output)["systems"][0]["table_f1"], seconds)

    def rankings(self) -> tuple[list[tuple[str, float]], list[tuple[str, float]]]:
        """Each feature with its information gain, best first: rulec's list, then Weka's."""
        report = ["--only", "ranking", "--json"]
        output, _ = run([self.rulec, "features", self.path("all.jsonl"), *report, *self.flags])
        ours = [(entry["feature"], entry["gain"]) for entry in json.loads(output)["ranking"]]
        ranker = ["-s", "weka.attributeSelection.Ranker", "-i", self.path("all.arff")]
        output, _ = run([*self.java, "weka.attributeSelection.InfoGainAttributeEval", *ranker])
        listed = re.findall(r"(?m)^ *([\d.]+) +\d+ (\S.*)$", output.split("Ranked attributes:")[1])
        return ours, [(name.strip(), float(gain)) for gain, name in listed]


def mean(results: list[Result], idle: float) -> Result:
    seconds = sum(result.seconds for result in results) / len(results)
    return Result(sum(result.f1 for result in results) / len(results), max(seconds - idle, 0.01))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rulec")
    parser.add_argument("corpus")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--train", type=int, default=2000, help="utterances to train on")
    parser.add_argument("--test", type=int, default=1500, help="utterances to test on")
    parser.add_argument("--systems", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--jar", default="/usr/share/java/weka.jar")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        print(f"{len(bench.rows['train'])} junctures to train on, {len(bench.rows['test'])} to test on\n")
        print(f"{'':18} {'F1':>6} {'Weka':>6} {'CPU s':>7} {'Weka':>7} {'Faster':>7}")
        idle: dict[str, tuple[float, float]] = {}
        for system in options.systems:
            test = "few" if system == "nearest-neighbour" else "test"
            if test not in idle:
                loading = min(bench.ours("punctuation", test).seconds for _ in range(2))
                idle[test] = (loading, bench.weka(["rules.ZeroR"], test).seconds)
            seeds = range(1, 1 + (RIPPER_SEEDS if system == "ripper" else 1))
            peers = [PEERS[system] + ["-S", str(seed)] * (system == "ripper") for seed in seeds]
            ours = mean([bench.ours(system, test, seed) for seed in seeds], idle[test][0])
            weka = mean([bench.weka(peer, test) for peer in peers], idle[test][1])
            times = f"{ours.seconds:7.2f} {weka.seconds:7.2f} {weka.seconds / ours.seconds:6.1f}x"
            print(f"{system:18} {ours.f1:6.1f} {weka.f1:6.1f} {times}", flush=True)
        for loading, weka_loading in idle.values():
            print(f"Loading alone: {loading:.2f} s from text; Weka {weka_loading:.2f} s from the table")
        our_ranking, weka_ranking = bench.rankings()
        gains = dict(weka_ranking)
        same = sum(abs(gains[a] - gain) < 1e-9 for (a, _), (_, gain) in zip(our_ranking, weka_ranking, strict=True))
        apart = max(abs(gain - gains[name]) for name, gain in our_ranking)
        print(f"\nInformation gain: {same} of {len(gains)} features in the same place; gains within {apart:.6f}")


if __name__ == "__main__":
    main()
