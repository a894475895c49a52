#!/usr/bin/env python3
"""Time rulec beside its peers, in one run, and print the table of docs/speed.md.

    cargo build --release && benches/speed.py target/release/rulec ../shared [--python VENV/bin/python]

Needs Debian's festival, festvox-kallpc16k, festlex-poslex, festlex-cmu and time. With --python, an
interpreter that has torch, onnx, onnxscript and onnxruntime, it also times the networks.
"""

import argparse
import gzip
import importlib
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from accuracy import output_of

TEXTS = {
    "en": "breaks/helsinki-may2019/dev",
    "ko": "silver/park-news",
    "zh": "silver/textbook",
    "th": "breaks/proxy-thaigov-spaces/dev",
    "el": "breaks/proxy-gutenberg-commas/dev",
}
COPIES = 4
TRAINING_WORDS = 120_000
PAPER_SHAPE = """language = "en"
[breaks]
dev = ["dev.jsonl"]
size = { embedding = 416, hidden = 128, epochs = %d, rows = 10000 }
[[breaks.corpus]]
files = ["train.jsonl"]
"""


def timed(*command: str | Path, runs: int = 3) -> tuple[float, float]:
    """The least CPU time and the least wall time of a command."""
    results = []
    for _ in range(runs):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        results.append((after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall))
    return min(cpu for cpu, _ in results), min(wall for _, wall in results)


def peak_mb(*command: str | Path) -> float:
    report = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(report.stderr.split()[-1]) * 1024 / 1e6


def row(work: str, ours: float, peer: str, theirs: float, unit: str) -> None:
    ratio = theirs / ours if unit == "ms" else ours / theirs
    print(f"| {work} | {ours:,.0f} {unit} | {peer}, {theirs:,.0f} | {ratio:.2f}x |", flush=True)


def lines_of(shared: Path, name: str) -> list[str]:
    return gzip.decompress((shared / "data" / f"{name}.jsonl.gz").read_bytes()).decode().splitlines()


def festival(shared: Path, texts: list[str], work: Path, runs: int) -> tuple[float, float]:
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
        cpu, wall = timed(*phrase, file)
        starts[code] = 1000 * timed(*phrase, "--text", texts[0], runs=20)[1]
        notes.append(f"{code} {peak_mb(*phrase, file):.0f} MB")
        if code != "en":
            row(f"Raw text to breaks, {code}", words / cpu, "our English", english, "words/s")
            continue
        english, some = words / cpu, texts[:1500]
        theirs = sum(len(text.split()) for text in some) / festival(shared, some, work, 2)[0]
        row("Raw text to breaks, en", english, "Festival", theirs, "words/s")
        row("The same, two threads", words / timed(*phrase[:-1], "2", file)[1], "one thread", words / wall, "words/s")
        festival_start = 1000 * festival(shared, texts[:1], work, 20)[1]
    for code, start in starts.items():
        row(f"Start to first result, {code}", start, "Festival", festival_start, "ms")
    print(f"| Peak memory | {', '.join(notes)} | | |")


def networks(rulec: Path, shared: Path, python: Path, work: Path) -> None:
    def peer(*arguments: str | Path) -> float:
        report = output_of(python, shared / "peers/bench_bilstm.py", *arguments).decode()
        return max((float(rate.replace(",", "")) for rate in re.findall(r"([\d,]+) words/s", report)), default=0.0)

    peer("export", work / "net")
    onnx = peer("onnx", work / "net/int8.onnx")
    for line in output_of("cargo", "bench", "--quiet", "--bench", "network").decode().splitlines():
        path, rate = line.split()
        row(f"The lead paper's BiLSTM-CRF, {path}", float(rate), "ONNX Runtime int8", onnx, "words/s")

    lines, words = [], 0
    for line in lines_of(shared, "en/breaks/ljspeech/train"):
        if words < TRAINING_WORDS:
            lines.append(line)
            words += len(json.loads(line)["text"].split())
    (work / "train.jsonl").write_text("\n".join(lines), "utf-8")
    (work / "dev.jsonl").write_text("\n".join(lines_of(shared, "en/breaks/ljspeech/dev")[:20]), "utf-8")

    def training(threads: str) -> float:
        """Words a second in the epochs alone: a run of three, less a run of one."""
        walls = []
        for epochs in (1, 3):
            (work / "pack.toml").write_text(PAPER_SHAPE % epochs)
            walls.append(timed(rulec, "train", "--pack", work, "--threads", threads, runs=1)[1])
        return 2 * words / (walls[1] - walls[0])

    one = training("1")
    row("Training that network", one, "PyTorch", peer("train"), "words/s")
    row("The same, two threads", training("2"), "one thread", one, "words/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/ and peers/")
    parser.add_argument("--python", type=Path, help="an interpreter with PyTorch and ONNX Runtime")
    args = parser.parse_args()
    print("| Work | rulec | Peer | rulec's speed |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as work:
        phrasing(args.rulec, args.shared, Path(work))
        if args.python:
            networks(args.rulec, args.shared, args.python, Path(work))


if __name__ == "__main__":
    main()
