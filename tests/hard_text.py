"""Checks a table of hard cases against `rulec phrase`: hard_text.py RULEC TABLE.tsv

A row is a language, a kind and a text. In the text `‖` asks for a sentence break, `|` for a break of level
2 or 3, and `~` for none of level 2 or more. A mark stands between spaces, or alone in text that has none.
"""

import json
import re
import subprocess
import sys

LEVELS = {"‖": {4}, "|": {2, 3}, "~": {0, 1}}


def faults(rulec, language, marked):
    parts = re.split(r" ([‖|~])(?= )" if " " in marked else "([‖|~])", marked)
    text = "".join(parts[::2])
    command = [rulec, "phrase", "--lang", language, "--to", "jsonl", "--text", text]
    breaks = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["breaks"]

    def letters(before):
        return sum(map(str.isalnum, before))

    levels = {letters(text[: found["at"]]): found["level"] for found in breaks}
    for index in range(1, len(parts), 2):
        before = "".join(parts[:index:2])
        if (level := levels.get(letters(before), 0)) not in LEVELS[parts[index]]:
            yield f"level {level} after {before!r}, where {parts[index]} is due"
    for whole in re.finditer(r"\d[\d.,~:]*\d|[!-~]+[@/][!-~]*\w", text):
        if any(whole.start() < found["at"] < whole.end() for found in breaks):
            yield f"a break inside {whole.group()}"


def main():
    rulec, table = sys.argv[1:]
    with open(table, encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file if line.strip() and not line.startswith("#")]
    found = [f"{language}, {kind}: {fault}" for language, kind, text in rows for fault in faults(rulec, language, text)]
    print(*found, f"{len(rows)} cases, {len(found)} faults", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
