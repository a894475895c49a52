"""Speaks a text through eSpeak NG (Debian's espeak-ng), which takes the breaks as SSML.

python examples/speak_espeak.py out.wav "When the rain stopped we walked home."
"""

import argparse
import subprocess

import rulec

VOICES = {"zh": "cmn"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("wav")
    parser.add_argument("text")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--rules", help="your own .rules file")
    args = parser.parse_args()

    ssml = rulec.load(args.lang, rules=args.rules).phrase(args.text).ssml("espeak")
    command = ["espeak-ng", "-m", "--stdin", "-v", VOICES.get(args.lang, args.lang), "-w", args.wav]
    subprocess.run(command, input=ssml.encode(), check=True)
    print(ssml)


if __name__ == "__main__":
    main()
