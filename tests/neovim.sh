#!/usr/bin/env bash
# Edits a file in Neovim, with `csp lsp` as its language server.
# Usage: tests/neovim.sh CSP_BINARY
set -euo pipefail
PATH=$(dirname "$(realpath "$1")"):$PATH
script=$(realpath "$(dirname "$0")/neovim.lua")
MANUAL=$(realpath "$(dirname "$0")/../docs/editors.md")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export MANUAL XDG_CACHE_HOME=$folder XDG_STATE_HOME=$folder XDG_DATA_HOME=$folder

printf '# Twice as much.\ndef double(v) = 2 * v\n' > 'my rules.csp'
printf 'use "my rules.csp"\r\nuse graphs\r\nvar größe[1..3]in 1..9\r\nshow ["😀",größ]\r\nlet a = (\r\n' > main.csp
timeout 60 nvim --headless --clean -n -c "luafile $script" < /dev/null
