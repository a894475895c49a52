#!/usr/bin/env python3
"""Time rulec beside its peers, in one run, and print the table of docs/speed.md.

    cargo build --release && benches/speed.py target/release/rulec ../shared [--python VENV/bin/python] [--all]

Needs Debian's festival, festvox-kallpc16k, festlex-poslex, festlex-cmu and time. With --python, an
interpreter that has torch, onnx, onnxscript and onnxruntime, it also times the networks. --all adds
the tables of commands.py and calls.py, and the memory that a gigabyte of text takes; it needs an hour.
"""

import argparse
import gzip
import importlib
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import calls
import commands
from measure import Time, lines_of, output_of, peak_mb, timed

TEXTS = {
    "en": "breaks/helsinki-may2019/dev",
    "ko": "silver/park-news",
    "zh": "silver/textbook",
    "th": "breaks/proxy-thaigov-spaces/dev",
    "el": "breaks/proxy-gutenberg-commas/dev",
}
COPIES = 4
# The two sides of a close comparison take turns this many times, so that a busy spell slows both.
ROUNDS = 5
PAPER_SHAPE = """language = "en"
[breaks]
dev = ["dev.jsonl"]
size = { embedding = 32, morphemes = 200, hidden = 128, epochs = 2, rows = 10000 }
[[breaks.corpus]]
files = ["train.jsonl"]
"""


def row(work: str, ours: float, peer: str, theirs: float, unit: str) -> None:
    ratio = theirs / ours if unit == "ms" else ours / theirs
    print(f"| {work} | {ours:,.0f} {unit} | {peer}, {theirs:,.0f} | {ratio:.2f}x |", flush=True)


def festival(shared: Path, texts: list[str], work: Path, runs: int) -> Time:
    sys.dont_write_bytecode = True
    sys.path.append(str(shared / "peers"))
    adapter = importlib.import_module("festival")
    (work / "phrase.scm").write_text(adapter.script([adapter.tokens(text) for text in texts]))
    return timed("festival", "--heap", "1000000", "-b", work / "phrase.scm", runs=runs)


def phrasing(rulec: Path, shared: Path, work: Path) -> None:
    english, starts, notes = 0.0, {}, []
    for code, name in TEXTS.items():
        texts = [json.loads(line)["text"] for line in lines_of(shared, f"{code}/{name}")]
        file = work / f"{code}.txt"
        file.write_text("\n\n".join(texts * COPIES), "utf-8")
        phrase: list[str | Path] = [rulec, "phrase", "--lang", code, "--threads", "1"]
        if code in ("zh", "th"):
            rows = output_of(*phrase, "--to", "conllu", file).decode().splitlines()
            words = sum(line[:1].isdigit() and "\tPUNCT\t" not in line for line in rows)
        else:
            words = COPIES * sum(len(text.split()) for text in texts)
        cpu = timed(*phrase, file).cpu
        starts[code] = 1000 * timed(*phrase, "--text", texts[0], runs=20)[1]
        notes.append(f"{code} {peak_mb(*phrase, file):.0f} MB")
        if code != "en":
            row(f"Raw text to breaks, {code}", words / cpu, "our English", english, "words/s")
            continue
        english, some = words / cpu, texts[:1500]
        theirs = sum(len(text.split()) for text in some) / festival(shared, some, work, 2)[0]
        row("Raw text to breaks, en", english, "Festival", theirs, "words/s")
        rounds = [[timed(*phrase[:-1], n, *[file] * COPIES, runs=1).wall for n in "12"] for _ in range(ROUNDS)]
        one, two = (COPIES * words / median(walls) for walls in zip(*rounds, strict=True))
        row("The same, two threads", two, "one thread", one, "words/s")
        festival_start = 1000 * festival(shared, texts[:1], work, 20)[1]
    for code, start in starts.items():
        row(f"Start to first result, {code}", start, "Festival", festival_start, "ms")
    print(f"| Peak memory | {', '.join(notes)} | | |")


def morphemes(shared: Path) -> bytes:
    """The sentences of a Korean treebank, each word as its first and last morpheme."""
    treebank = gzip.decompress((shared / "data/ko/treebanks/kaist/train.conllu.gz").read_bytes()).decode()
    sentences = []
    for block in treebank.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line[:1].isdigit()]
        words = [row[2].replace(" ", "").split("+") for row in rows if row[3] != "PUNCT"]
        sentences.append(" ".join(f"{word[0]}+{word[-1]}" for word in words))
    return "\n".join(sentences).encode()


def memory(rulec: Path, shared: Path, work: Path) -> None:
    text = "\n\n".join(json.loads(line)["text"] for line in lines_of(shared, "en/silver/wikipedia")).encode()
    peaks = []
    for size in (10**6, 10**9):
        whole = text * (size // len(text) + 1)
        (work / "long.txt").write_bytes(whole[: whole.index(b"\n", size)])
        peaks.append(peak_mb(rulec, "phrase", "--lang", "en", work / "long.txt"))
    print(f"| Peak memory on 1 GB of English | {peaks[1]:.1f} MB | on 1 MB, {peaks[0]:.1f} | |")


def networks(rulec: Path, shared: Path, python: Path, work: Path) -> None:
    def peer(*arguments: str | Path) -> float:
        report = output_of(python, shared / "peers/bench_bilstm.py", *arguments).decode()
        return max((float(rate.replace(",", "")) for rate in re.findall(r"([\d,]+) words/s", report)), default=0.0)

    peer("export", work / "net")
    sentences, bench = morphemes(shared), ["cargo", "bench", "--quiet", "--bench", "network"]
    rates: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        for line in output_of(*bench, given=sentences).decode().splitlines():
            rates.setdefault(line.split()[0], []).append(float(line.split()[1]))
        rates.setdefault("peer", []).append(peer("onnx", work / "net/int8.onnx"))
    onnx = median(rates.pop("peer"))
    for path, ours in rates.items():
        row(f"The lead paper's BiLSTM-CRF, {path}", median(ours), "ONNX Runtime int8", onnx, "words/s")

    lines = lines_of(shared, "en/breaks/helsinki-may2019/train")
    words = sum(len(json.loads(line)["text"].split()) for line in lines)
    (work / "train.jsonl").write_text("\n".join(lines), "utf-8")
    (work / "dev.jsonl").write_text("\n".join(lines_of(shared, "en/breaks/ljspeech/dev")[:20]), "utf-8")

    (work / "pack.toml").write_text(PAPER_SHAPE)

    def training(threads: str) -> float:
        """Words a second by the clock, from the end of the first epoch to the end of the second."""
        command: list[str | Path] = [rulec, "train", "--pack", work, "--threads", threads]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            first, second = (time.perf_counter() for line in run.stderr or [] if "epoch" in line)
        return words / (second - first)

    rounds = [(training("1"), training("2"), peer("train")) for _ in range(ROUNDS)]
    one, two, torch = map(median, zip(*rounds, strict=True))
    row("Training that network", one, "PyTorch", torch, "words/s")
    row("The same, two threads", two, "one thread", one, "words/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/ and peers/")
    parser.add_argument("--python", type=Path, help="an interpreter with PyTorch and ONNX Runtime")
    parser.add_argument("--all", action="store_true", help="every command and library call too, and a gigabyte of text")
    args = parser.parse_args()
    print("| Work | rulec | Peer | rulec's speed |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        phrasing(args.rulec, args.shared, Path(work))
        if args.python:
            networks(args.rulec, args.shared, args.python, Path(work))
        if args.all:
            memory(args.rulec, args.shared, Path(work))
            print()
            commands.report(args.rulec, args.shared, Path(work))
            print()
            calls.report(args.rulec, args.shared, Path(work))


if __name__ == "__main__":
    main()
