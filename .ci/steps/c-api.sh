#!/usr/bin/env bash
# The runtime builds alone, the header is current, and C programs run against the library.
set -euo pipefail
.ci/apt cbindgen g++
export CARGO_PROFILE_DEV_OPT_LEVEL=0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

include/generate.sh | diff -u include/rulec.h -
c++ -fsyntax-only -Wall -Werror -x c++ include/rulec.h
if cargo tree --locked --no-default-features --edges normal | grep -wE 'pest|clap|ndarray|toml|rayon'; then
  echo "the runtime alone must not link these" >&2
  exit 1
fi
cargo clippy --locked --quiet --no-default-features -- -D warnings
cargo rustc --locked --quiet --lib --no-default-features --features capi --crate-type cdylib
cp target/debug/librulec.so "$work"

"$RULEC" build --lang en -o "$work/en.pack"
for program in examples/phrase.c tests/c/api.c; do
  cc -std=c99 -Wall -Wextra -Werror "$program" -Iinclude -L"$work" -lrulec -Wl,-rpath,"$work" \
    -o "$work/$(basename "$program" .c)"
done
"$work/api" "$work/en.pack"
"$work/phrase" "$work/en.pack" "If it rains, we stay home." | grep 'say "If it rains,"'
