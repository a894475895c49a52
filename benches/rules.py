#!/usr/bin/env python3
"""Run generated rules through rulec and vislcg3: fail if they ever differ, and report the speed of both.

    benches/rules.py target/release/rulec ../shared [--counts 100 1000 10000] [--runs 3]

Times are the least CPU time (user + system) of the runs, for the whole process on one thread.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

# vislcg3 takes minutes on more.
MOST_FOR_PEER = 1000
# The cost of a word is taken on several copies of the corpus, so that compiling is a small part of the run.
COPIES = 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def run(command: list[str | Path], output: Path, runs: int) -> Cost:
    """Runs a command a few times, leaving what it prints in `output`."""
    costs = []
    for _ in range(runs):
        with output.open("wb") as file:
            process = subprocess.Popen(command, stdout=file, stdin=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            sys.exit(f"{command} exited with {process.returncode}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def peer_rules(stream: Path) -> list[list[int | None]]:
    """For each word of each sentence, the first rule that vislcg3 marked on it."""
    sentences: list[list[int | None]] = [[]]
    for line in stream.read_text().splitlines():
        if line.startswith('\t"_eos_"'):
            sentences.append([])
        elif line.startswith("\t"):
            sentences[-1].append(min(map(int, re.findall(r" &B(\d+)", line)), default=None))
    return sentences[:-1]


def own_rules(jsonl: Path) -> list[list[int | None]]:
    """For each word of each sentence but its last, the rule that rulec names after it."""
    sentences = []
    for line in jsonl.read_text().splitlines():
        utterance = json.loads(line)
        rules = {found["at"]: int(found["rule"][1:]) for found in utterance["breaks"]}
        sentences.append([rules.get(space.start()) for space in re.finditer(" ", utterance["text"])])
    return sentences


def compare(own: Path, peer: Path) -> set[int]:
    """Exits unless both name the same rule at every juncture; gives the rules that were named."""
    fired: set[int] = set()
    for number, (ours, theirs) in enumerate(zip(own_rules(own), peer_rules(peer), strict=True), 1):
        if [*ours, None] != theirs:
            sys.exit(f"sentence {number}: rulec names {ours}, vislcg3 {theirs}")
        fired.update(rule for rule in ours if rule is not None)
    return fired


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--counts", type=int, nargs="+", default=[100, 1000, 10000])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--split", default="train", help="the part of UD English EWT to run on")
    arguments = parser.parse_args()
    rulec, runs = arguments.rulec, arguments.runs
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        treebank, empty, out = folder / "all.conllu", folder / "empty.conllu", folder / "out"
        packed = arguments.shared / f"data/en/treebanks/ewt/{arguments.split}.conllu.gz"
        treebank.write_bytes(gzip.decompress(packed.read_bytes()))
        empty.touch()
        # A child starts with the memory of this process, so the comparisons, which take much, come last.
        comparisons = []
        for count in arguments.counts:
            stem = folder / f"r{count}"
            subprocess.run(
                [sys.executable, arguments.shared / "peers/gen_rules.py", treebank, str(count), stem], check=True
            )
            rules, conllu, own, peer, report = map(stem.with_suffix, [".rules", ".conllu", ".own", ".peer", ".report"])
            with conllu.open() as lines:
                words = sum(line[0].isdigit() for line in lines)
            phrase = [rulec, "phrase", "--rules", rules, "--from", "conllu", "--to", "jsonl", "--threads", "1"]
            whole, compiling = run([*phrase, conllu], own, runs).seconds, run([*phrase, empty], out, runs).seconds
            checking = run([rulec, "check", rules, "--format", "github"], report, runs)
            print(f"{count} rules, {words} words")
            print(f"  rulec    {words / whole:,.0f} words/s; compiling {1000 * compiling:.0f} ms,", end=" ")
            matching = run([*phrase, *[conllu] * COPIES], out, runs).seconds - compiling
            print(f"then {1e6 * matching / (COPIES * words):.2f} µs a word")
            print(f"  check    {checking.seconds:.2f} s, {checking.megabytes:.0f} MB", flush=True)
            if count <= MOST_FOR_PEER:
                binary = stem.with_suffix(".bin")
                compile_grammar: list[str | Path] = ["vislcg3", "-g", stem.with_suffix(".cg3"), "--grammar-only"]
                subprocess.run([*compile_grammar, "--grammar-bin", binary], check=True, stderr=subprocess.DEVNULL)
                seconds = run(["vislcg3", "-g", binary, "-I", stem.with_suffix(".input")], peer, 1).seconds
                print(f"  vislcg3  {words / seconds:,.0f} words/s; rulec is {seconds / whole:.1f} times as fast")
                comparisons.append((count, own, peer, report))
        alone = folder / "one.rules"
        alone.write_text("rule comma: major when punct = comma")
        per_word = []
        for choice in (["--lang", "en"], ["--rules", str(alone)]):
            phrase = [rulec, "phrase", *choice, "--rules-only", "--from", "conllu", "--to", "jsonl", "--threads", "1"]
            per_word.append(
                (run([*phrase, conllu], out, runs).seconds - run([*phrase, empty], out, runs).seconds) / words
            )
        print(
            f"the English pack's rules and features: {1e6 * (per_word[0] - per_word[1]):.2f} µs a word more than one rule"
        )
        for count, own, peer, report in comparisons:
            dead = {int(rule) for rule in re.findall(r"`r(\d+)` can never fire", report.read_text())}
            if alarms := dead & compare(own, peer):
                sys.exit(f"said never to fire, but did: {sorted(alarms)}")
            print(f"{count} rules: the same rule at every juncture; none of the {len(dead)} said never to fire did")


if __name__ == "__main__":
    main()
