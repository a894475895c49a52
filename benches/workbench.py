"""How long an edit takes to show: diagnostics with 1,000 rules, and the studio's scores on 25,000 words.

    python benches/workbench.py target/release/rulec rules/en CORPUS.jsonl.gz

Each edit is new to the server. Times are medians: by the clock, and the server's CPU time (Linux only),
which other load on the machine disturbs less.
"""

import gzip
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

RULES, WORDS, EDITS = 1000, 25_000, 9
TAGS = ["ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "NOUN", "NUM", "PART", "PRON", "PROPN", "SCONJ", "VERB"]
DEPS = ["nsubj", "obj", "obl", "advcl", "conj", "ccomp", "nmod", "acl", "xcomp"]


def many_rules() -> str:
    """Rules as a learner might write them: words, tags, patterns, trees and distances."""
    pick = random.Random(1).choice
    rules = []
    for n in range(RULES):
        left, right = pick(TAGS), pick(TAGS)
        pattern = pick([f'{left} _ "w{n}"', f'"w{n}" [not VERB]* _ {right}', f"{pick(TAGS)} {left} _ {right} {pick(TAGS)}"])
        test = pick([f"closes [dep = {pick(DEPS)}]", f"since.syllables >= {pick(range(3, 20))}", f"R1.dep = {pick(DEPS)}"])
        rules.append(f"rule r{n}: {pick(['none', 'minor', 'major'])}\n  when {pattern} and {test}\n")
    return "\n".join(rules)


def edit(n: int) -> str:
    return f"rule edited: minor\n  when _ ADP and since.syllables >= {n + 3}\n\n"


def cpu_seconds(pid: int) -> float:
    stat = Path(f"/proc/{pid}/stat")
    return sum(map(int, stat.read_text().rsplit(")", 1)[1].split()[11:13])) / 100 if stat.exists() else 0.0


def measure(what: str, pid: int, act: Callable[[int], object]) -> None:
    act(0)
    clock, cpu = [], []
    for n in range(1, EDITS + 1):
        start, used = time.perf_counter(), cpu_seconds(pid)
        act(n)
        clock.append(time.perf_counter() - start)
        cpu.append(cpu_seconds(pid) - used)
    print(f"{what:44} {statistics.median(clock) * 1000:6.0f} ms, CPU {statistics.median(cpu) * 1000:5.0f} ms")


def language_server(rulec: str, file: Path) -> None:
    with subprocess.Popen([rulec, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method: str, params: object, **more: object) -> None:
            assert server.stdin
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            server.stdin.flush()

        def change(n: int) -> None:
            assert server.stdout
            document = {"uri": file.as_uri(), "version": n + 1}
            send("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": edit(n) + text}]})
            while True:
                length = int(server.stdout.readline().split()[1])
                if json.loads(server.stdout.read(length + 2)).get("params", {}).get("version") == n + 1:
                    return

        text = file.read_text()
        send("initialize", {"capabilities": {}}, id=1)
        send("initialized", {})
        send("textDocument/didOpen", {"textDocument": {"uri": file.as_uri(), "languageId": "", "version": 0, "text": ""}})
        measure(f"lsp: diagnostics, {RULES} more rules", server.pid, change)
        server.terminate()


def studio(rulec: str, file: Path, corpus: Path, rules: str) -> None:
    command = [rulec, "studio", "--pack", str(file.parent), "--corpus", str(corpus), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        url, text = server.stdout.readline().split()[4], file.read_text()

        def ask(route: str, n: int, **more: object) -> Any:
            body = json.dumps({"buffers": {str(file): edit(n) + text}, **more}).encode()
            request = urllib.request.Request(f"{url}api/{route}", body, {"Content-Type": "application/json"})
            return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))

        try:
            words = ask("scores", 0)["words"]
            measure(f"studio: diagnostics, {rules}", server.pid, lambda n: ask("check", n))
            measure(f"studio: scores, {words} words, {rules}", server.pid, lambda n: ask("scores", n))
            measure(f"studio: search, {rules}", server.pid, lambda n: ask("search", 0, condition=f"_ {TAGS[n]}"))
        finally:
            server.terminate()


def main(rulec: str, pack: str, source: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        shutil.copytree(pack, home / "pack")
        file, corpus, words = home / "pack/main.rules", home / "corpus.jsonl", 0
        with gzip.open(source, "rt") as lines, corpus.open("w") as out:
            for line in lines:
                out.write(line)
                words += len(json.loads(line)["text"].split())
                if words >= WORDS:
                    break
        studio(rulec, file, corpus, "the pack")
        file.write_text(file.read_text() + "\n" + many_rules())
        studio(rulec, file, corpus, f"{RULES} more rules")
        language_server(rulec, file)


if __name__ == "__main__":
    main(*sys.argv[1:])
