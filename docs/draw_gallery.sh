#!/usr/bin/env bash
# Draws docs/gallery and docs/trees again. Usage: docs/draw_gallery.sh CSP_BINARY
set -euo pipefail
gallery=$(dirname "$0")/gallery
for genre in eight_queens jigsaw killer kenken kakuro futoshiki skyscrapers star_battle hitori nurikabe akari \
  slitherlink masyu hashi nonogram binairo minesweeper tents hidato fillomino variant_sudoku \
  slant shakashaka battleships galaxies yajilin sudoku_x; do
  "$1" solve "$genre" --format svg > "$gallery/$genre.svg"
done
"$1" solve variant_sudoku --unsolved --format svg > "$gallery/variant_sudoku_unsolved.svg"
"$1" solve eight_queens --set n=4 --search backtrack --tree "$gallery/../trees/backtracking.svg" > /dev/null
"$1" solve eight_queens --set n=4 --search forward --tree "$gallery/../trees/forward.svg" > /dev/null
