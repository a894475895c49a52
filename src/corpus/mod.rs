//! Corpus and treebank formats.
