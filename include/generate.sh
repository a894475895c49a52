#!/usr/bin/env bash
# Prints rulec.h. Needs cbindgen: include/generate.sh > include/rulec.h
set -euo pipefail
cd "$(dirname "$0")/.."
source=$(mktemp -d)
trap 'rm -r "$source"' EXIT
# Debian's cbindgen knows only the older spelling of the attribute.
cat src/bindings/c/{boundary,pack,phrase,result,stream}.rs |
  sed -e '/^\/\/!/d' -e 's/#\[unsafe(no_mangle)\]/#[no_mangle]/' > "$source/rulec.rs"
cbindgen --quiet --config include/cbindgen.toml "$source/rulec.rs"
