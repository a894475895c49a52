#!/usr/bin/env bash
# Usage: scripts/derive.sh DATA OUT. Makes the files that the packs' pack.toml name under derived/.
# Needs `pip install jieba pythainlp transformers torch`.
# The text is NTREX, XQuAD and NECTEC's BEST, a text a line.
set -euo pipefail
data=$1 out=$2 scripts=$(dirname "$0")
python3 "$scripts/word_lists.py" "$out"
proxy() { python3 "$scripts/proxy.py" "${@:2}" --exclude "$data/$1"/breaks/*/dev.jsonl.gz; }
proxy el commas "$data"/el/text/{ntrex,xquad}.txt.gz >"$out/el-news-commas.jsonl"
proxy th spaces "$data/th/text/ntrex.txt.gz" >"$out/th-news-spaces.jsonl"
proxy th spaces "$data"/th/segmented/best/{train,dev}.tsv.gz >"$out/th-best-spaces.jsonl"
python3 "$scripts/word_vectors.py" "$out/th-words.tsv" >"$out/th.vec"
python3 "$scripts/word_vectors.py" "$data"/el/text/{ntrex,xquad,gutenberg}.txt.gz \
  "$data/el/treebanks/ud-gdt/train.conllu.gz" >"$out/el.vec"
