#!/usr/bin/env python3
"""Run the examples of the pages on rules, each page in an empty folder.

    tests/docs/rule_pages.py target/release/rulec docs/tutorial.md

A block that names a file after its language is saved there, or with `+` appended. A `rules` block with no
name must pass `rulec check` in front of the English pack. In a `console` block each `$` line is run, and
must print what follows it, where `…` stands for anything.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def shell(command, folder, rulec):
    identity = {
        f"GIT_{who}_{what}": "docs@example.org" for who in ["AUTHOR", "COMMITTER"] for what in ["NAME", "EMAIL"]
    }
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    own = {"PATH": f"{rulec.parent}{os.pathsep}{os.environ['PATH']}", "GIT_CONFIG_GLOBAL": os.devnull}
    environment = inherited | identity | own
    merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, check=False, cwd=folder, env=environment, text=True, **merged)


def failures(page, folder, rulec):
    for language, name, text in BLOCK.findall(page.read_text()):
        if name or language == "rules":
            path = folder / (name.lstrip("+") or "block.rules")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(path.read_text() + "\n" + text if name.startswith("+") else text)
        if language == "rules" and name in ["", "alone.rules"]:
            arguments = name or "--lang en block.rules"
            checked = shell(f"rulec fmt --check {path.name} && rulec check {arguments}", folder, rulec)
            if checked.returncode:
                yield f"{text}\n{checked.stdout}"
        for command, expected in re.findall(
            r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text if language == "console" else "", re.MULTILINE
        ):
            printed = shell(command, folder, rulec).stdout
            if not re.fullmatch(".*".join(map(re.escape, re.split("(?m)^…\n|…", expected))), printed, re.DOTALL):
                yield f"$ {command}\n{printed}\nexpected:\n{expected}"


def main():
    rulec, failed = Path(sys.argv[1]).resolve(), False
    for page in map(Path, sys.argv[2:]):
        with tempfile.TemporaryDirectory() as folder:
            for failure in failures(page, Path(folder), rulec):
                print(f"{page}: {failure}")
                failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
