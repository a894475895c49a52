#!/usr/bin/env python3
"""Time the Rust, C and Python calls side by side, in every language.

    benches/calls.py target/release/rulec ../shared

`speed.py --all` runs it too. It builds the three libraries first, which takes some minutes.
"""

import json
import sys
from pathlib import Path

from commands import CORPORA, corpus_lines
from measure import main, output_of, timed

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "target/release"
RUNS = 3
PYTHON = """
import sys
site, pack, call, file = sys.argv[1:]
sys.path.insert(0, site)
import rulec
phraser = rulec.load(pack)
make = {
    "breaks": lambda line: phraser.phrase(line).breaks,
    "ssml": lambda line: phraser.phrase(line).ssml(),
    "chunks": lambda line: phraser.phrase(line).chunks(),
    "push": phraser.stream().push,
}[call]
for line in open(file, encoding="utf-8"):
    make(line.rstrip("\\n"))
"""


def programs(work: Path) -> list[list[str | Path]]:
    """The commands that make the calls in Rust, C and Python."""
    runtime: list[str | Path] = ["--quiet", "--release", "--no-default-features", "--manifest-path", ROOT / "Cargo.toml"]
    output_of(sys.executable, "-m", "pip", "install", "--quiet", "--target", work / "site", ROOT)
    output_of("cargo", "build", *runtime, "--example", "timing")
    output_of("cargo", "rustc", *runtime, "--lib", "--features", "capi", "--crate-type", "cdylib")
    link = [f"-I{ROOT}/include", f"-L{BUILD}", "-lrulec", f"-Wl,-rpath,{BUILD}"]
    output_of("cc", "-O2", ROOT / "benches/timing.c", *link, "-o", work / "timing")
    return [[BUILD / "examples/timing"], [work / "timing"], [sys.executable, "-c", PYTHON, work / "site"]]


def cases(texts: list[str]) -> dict[str, tuple[str, list[str]]]:
    """For each row of the table, its call and the text of each time that it is made."""
    whole = " ".join(texts)
    return {
        "Load, and one sentence": ("breaks", texts[:1]),
        "Breaks, an utterance a call": ("breaks", texts),
        "Breaks, all in one call": ("breaks", [whole]),
        "SSML, an utterance a call": ("ssml", texts),
        "Chunks, an utterance a call": ("chunks", texts),
        "A tenth streamed, 4 characters a push": ("push", [whole[n : n + 4] for n in range(0, len(whole) // 10, 4)]),
    }


def report(rulec: Path, shared: Path, work: Path) -> None:
    commands, pack, file = programs(work), work / "timed.pack", work / "lines.txt"
    rows: dict[str, list[str]] = {}
    for code in CORPORA:
        output_of(rulec, "build", "--lang", code, "-o", pack)
        for name, (call, lines) in cases([json.loads(line)["text"] for line in corpus_lines(shared, code)]).items():
            file.write_text("\n".join(lines), "utf-8")
            runs = [[timed(*command, pack, call, file, runs=1).cpu for command in commands] for _ in range(RUNS)]
            rows.setdefault(name, []).append(" / ".join(f"{1000 * min(each):,.0f}" for each in zip(*runs, strict=True)))
    print("| Call |", " | ".join(CORPORA), "|\n|---" + "|---" * len(CORPORA) + "|")
    for name, cells in rows.items():
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(__doc__, report)
