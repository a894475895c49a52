#!/usr/bin/env python3
"""Time every command in every language, on one sentence and on a corpus; and awkward inputs at two sizes.

    benches/commands.py target/release/rulec ../shared

`speed.py --all` runs it too. Figures are CPU time of the whole process.
"""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from measure import lines_of, main, output_of, peak_mb, timed

CORPORA = {
    "en": "helsinki-may2019",
    "ko": "emotiontts",
    "zh": "databaker",
    "th": "proxy-thaigov-spaces",
    "el": "proxy-gutenberg-commas",
}
LETTERS = 200_000
RULES = Path(__file__).resolve().parents[1] / "rules"
# {code} is the language, and {in} a name that has a file of each kind.
READERS = {
    "phrase": "phrase --lang {code} {in}.txt",
    "phrase --to ssml": "phrase --lang {code} --to ssml {in}.txt",
    "phrase --to chunks": "phrase --lang {code} --to chunks {in}.txt",
    "phrase --to conllu": "phrase --lang {code} --to conllu {in}.txt",
    "phrase --from markdown": "phrase --lang {code} --from markdown {in}.txt",
    "phrase --from ssml": "phrase --lang {code} --to ssml {in}.ssml",
    "phrase --from jsonl": "phrase --lang {code} --to jsonl {in}.jsonl",
    "phrase --from conllu": "phrase --lang {code} {in}.conllu",
    "phrase --stream": "phrase --lang {code} --stream {in}.txt",
    "explain": "explain --lang {code} {in}.txt",
    "eval": "eval --lang {code} {in}.jsonl",
    "audit": "audit --lang {code} {in}.jsonl",
    "agree": "agree {in}.jsonl {in}.said.jsonl",
    "convert": "convert --to tsv {in}.jsonl",
    "diff": "diff {pack} {pack} --corpus {in}.jsonl",
    "check --corpus": "check {pack} --corpus {in}.jsonl",
}
LEARNERS = {
    "learn": "learn --lang {code} {in}.jsonl",
    "learn --suggest": "learn --suggest --lang {code} {in}.jsonl",
    "features --only ranking": "features --only ranking --lang {code} {in}.jsonl",
    "compare --systems cart": "compare --systems cart --folds 2 --lang {code} {in}.jsonl",
    "train --corpus": "train --pack {pack} --corpus {in}.jsonl -o {work}/adapted",
}
ON_PACKS = {
    "check": "check {pack}",
    "fmt --check": "fmt --check {pack}",
    "review": "review {pack}",
    "build": "build --pack {pack} -o {work}/built.pack",
    "info": "info --lang {code}",
    "new --lang": "new {work}/adapted --lang {code}",
}


def write_inputs(rulec: Path, code: str, lines: list[str], stem: Path) -> None:
    Path(f"{stem}.jsonl").write_text("\n".join(lines), "utf-8")
    Path(f"{stem}.txt").write_text("\n\n".join(json.loads(line)["text"] for line in lines), "utf-8")
    for ending, source, kind in [("ssml", "txt", "ssml"), ("conllu", "txt", "conllu"), ("said.jsonl", "jsonl", "jsonl")]:
        Path(f"{stem}.{ending}").write_bytes(output_of(rulec, "phrase", "--lang", code, "--to", kind, f"{stem}.{source}"))


def corpus_lines(shared: Path, code: str) -> list[str]:
    """The first utterances of a language's corpus. The Korean one is short, so it is repeated."""
    lines, letters = [], 0
    for line in 20 * lines_of(shared, f"{code}/breaks/{CORPORA[code]}/train"):
        if letters < LETTERS:
            lines.append(line)
            letters += len(json.loads(line)["text"])
    return lines


def commands(rulec: Path, shared: Path, work: Path) -> None:
    for code in CORPORA:
        lines = corpus_lines(shared, code)
        write_inputs(rulec, code, [line for line in lines if json.loads(line)["breaks"]][:1], work / f"{code}-one")
        write_inputs(rulec, code, lines, work / f"{code}-all")

    def cost(command: str, code: str, size: str) -> str:
        shutil.rmtree(work / "adapted", ignore_errors=True)
        names = {"code": code, "in": work / f"{code}-{size}", "pack": RULES / code, "work": work}
        return f"{1000 * timed(rulec, *(part.format_map(names) for part in command.split()), runs=1).cpu:,.0f}"

    print("| Command |", " | ".join(CORPORA), "|\n|---" + "|---" * len(CORPORA) + "|")
    for group, sizes in [(READERS, ["one", "all"]), (LEARNERS, ["all"]), (ON_PACKS, ["one"])]:
        for name, command in group.items():
            cells = [" / ".join(cost(command, code, size) for size in sizes) for code in CORPORA]
            print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


def scaling(rulec: Path, work: Path) -> None:
    def text(code: str, piece: str, *flags: str) -> Callable[[int], list[str | Path]]:
        def command(size: int) -> list[str | Path]:
            (work / "input").write_text(piece * size, "utf-8")
            return ["phrase", "--lang", code, *flags, work / "input"]

        return command

    def word_list(size: int) -> list[str | Path]:
        (work / "list.txt").write_text("\n".join(f"word{n:x}" for n in range(size)), "utf-8")
        (work / "list.rules").write_text('list Mine = file "list.txt"\nrule mine: minor when _ [form in Mine]\n')
        return ["check", "--lang", "en", work / "list.rules"]

    def imports(size: int) -> list[str | Path]:
        for n in range(size):
            rules = "".join(f'rule r{n}_{m}: minor when "a{n}" _ "b{m}"\n' for m in range(20))
            (work / f"{n}.rules").write_text((f'import "{n + 1}.rules"\n' if n + 1 < size else "") + rules)
        return ["check", "--lang", "en", work / "0.rules"]

    cases = [
        ("five words in one sentence", 50_000, text("en", "and the rain fell on ")),
        ("the same, streamed", 5_000, text("en", "and the rain fell on ", "--stream")),
        ("a letter in one word", 5_000_000, text("en", "a")),
        ("Thai with no space", 100_000, text("th", "ฝนตกหนัก")),
        ("commas in a row", 5_000_000, text("en", ",")),
        ("open brackets in Markdown", 1_000_000, text("en", "[a *", "--from", "markdown")),
        ("words in a list", 500_000, word_list),
        ("files in a chain of imports", 60, imports),
    ]
    print("| Input | A tenth | All | Ratio | Peak memory |\n|---|---|---|---|---|")
    for name, size, command in cases:
        tenth, whole = (timed(rulec, *command(count), runs=1).cpu for count in (size // 10, size))
        peak = peak_mb(rulec, *command(size))
        print(f"| {size:,} × {name} | {tenth:.2f} s | {whole:.2f} s | {whole / tenth:.1f} | {peak:.0f} MB |", flush=True)


def report(rulec: Path, shared: Path, work: Path) -> None:
    commands(rulec, shared, work)
    print()
    scaling(rulec, work)


if __name__ == "__main__":
    main(__doc__, report)
