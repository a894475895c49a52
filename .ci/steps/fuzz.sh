#!/usr/bin/env bash
# The fuzzers still fit the library.
set -euo pipefail
.ci/apt g++
cp Cargo.lock fuzz/.package/
cargo clippy --quiet --manifest-path fuzz/.package/Cargo.toml --target-dir target -- -D warnings
