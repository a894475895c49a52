//! Learning rules from corpora.
