#!/usr/bin/env bash
# Fuzzes one parser, starting from the project's own files. Needs cargo-fuzz.
# Usage: fuzz/run.sh source|editor|data|clue_file|flatzinc|link [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
corpus=fuzz/corpus/$1
mkdir -p "$corpus"
case $1 in
  source | editor) cp puzzles/*.csp tests/fuzzed/*.csp "$corpus" && cp tests/cases/*/*.csp tests/errors/*.csp "$corpus" ;;
  data) cp --backup=numbered puzzles/*/*.csv tests/fuzzed/*.{json,txt} "$corpus" ;;
  clue_file) cp tests/fuzzed/*.txt "$corpus" ;;
  flatzinc) cp tests/fuzzed/*.fzn "$corpus" ;;
  link) split --lines 1 tests/links/seeds.txt "$corpus/seed" && cp tests/links/*.non "$corpus" ;;
esac
cargo fuzz run --sanitizer none --codegen-units 16 "$1" -- -max_total_time="${2:-600}" -max_len=3000 -timeout=10 "${@:3}"
