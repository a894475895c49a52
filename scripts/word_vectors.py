#!/usr/bin/env python3
"""Write word2vec-format vectors for the words of some files, from a multilingual model's subword embeddings.

    pip install torch transformers
    scripts/word_vectors.py TEXT... > words.vec

A word's vector is the mean of its subwords', reduced to their principal components. Of a CoNLL-U file,
the lemmas are taken; of a .tsv file, the first column.
"""

import argparse
import re
from pathlib import Path

import torch
from proxy import lines_of
from transformers import AutoModel, AutoTokenizer

WIDTH = 48


def words_of(path: Path) -> set[str]:
    if ".conllu" in path.suffixes:
        return {line.split("\t")[2] for line in lines_of(path) if line[0].isdigit()}
    if ".tsv" in path.suffixes:
        return {line.split("\t")[0] for line in lines_of(path)}
    return {word for line in lines_of(path) for word in re.findall(r"\w+", line.lower())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--model", default="FacebookAI/xlm-roberta-base")
    args = parser.parse_args()
    words = sorted({word for path in args.text for word in words_of(path) if " " not in word})
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    table = AutoModel.from_pretrained(args.model).get_input_embeddings().weight.detach()
    space = tokenizer.convert_tokens_to_ids("▁")
    pieces = tokenizer(words, add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[[piece for piece in word if piece != space] or [space]].mean(0) for word in pieces])
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -WIDTH:]
    for word, vector in zip(words, vectors.tolist(), strict=True):
        print(word, *(f"{number:.3f}" for number in vector))


if __name__ == "__main__":
    main()
