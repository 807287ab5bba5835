#!/usr/bin/env bash
# Reads booklets back with Poppler and qpdf, which share no code with what writes them.
# Usage: tests/booklet.sh CSP_BINARY
set -euo pipefail
csp=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export LC_ALL=C.UTF-8

fail() { echo "booklet: $1" >&2; exit 1; }
page() { pdftotext -f "$2" -l "$2" -layout "$1" -; }
says() { page "$1" "$2" | grep -F -- "$3" > /dev/null || fail "page $2 of $1 does not say: $3"; }
never_says() { ! pdftotext "$1" - | grep -F -- "$2" || fail "$1 says: $2"; }

# The first accent is a combining one, as macOS writes it. The rest would be PDF's own syntax.
"$csp" generate sudoku -n 5 --seed 1 > five.csp
"$csp" solve five.csp --format pdf --title "Zoe$(printf '\xcc\x88') Ωж ) Tj (\\ 数" > five.pdf 2> warnings
qpdf --check five.pdf > /dev/null
says five.pdf 1 'Zoë Ωж ) Tj (\ 数'
says five.pdf 1 'Every row, column and box holds each digit once.'
says five.pdf 3 Answers
grep -q 'cannot show these properly: 数$' warnings || fail "no warning of the missing glyph"
pdfinfo five.pdf | grep 'Page size:.*(A4)' > /dev/null || fail "not A4"
[ "$(pdffonts five.pdf | grep -c 'yes yes yes')" = 2 ] || fail "the fonts are not embedded subsets with text"
[ "$(page five.pdf 1 | grep -oEw 'easy|medium|hard' | wc -l)" = 4 ] || fail "the first page has not four grades"

# In the order of drawing: the fifth answer's number, its digits, and the page's number.
solution=$("$csp" solve five.csp --puzzle 5 --format line)
[[ $(pdftotext -f 3 -raw five.pdf - | tr -dc 0-9) == *"5${solution}3" ]] || fail "the fifth answer is wrong"

"$csp" solve masyu --format pdf --paper letter > masyu.pdf
pdfinfo masyu.pdf | grep 'Page size:.*(letter)' > /dev/null || fail "not Letter"
never_says masyu.pdf 'In the file'
# Only an answer has blue in it.
blue() { pdftoppm -r 40 -f "$1" -l "$1" masyu.pdf | od -An -v -tx1 | tr -d '\n' | grep -c '1d 4f 91' || true; }
[ "$(blue 1)$(blue 2)" = 01 ] || fail "the loop is not on the second page alone"

# A genre that only sets another's parameters, a user's own, and a series of that.
"$csp" solve sohei_sudoku --unsolved --format pdf > sohei.pdf
says sohei.pdf 1 'Four sudokus form a ring'
printf '# Tür: écrivez 1 à 4.\r\n#\r\n# Encore.\r\nparam clues = [blank, blank, blank, blank]\r\nvar x[1..4] in 1..4\r\ngiven x = clues\r\nall_different(x)\r\n' > own.csp
"$csp" generate own.csp -n 2 --seed 1 > series.csp
"$csp" solve series.csp --format pdf > own.pdf
says own.pdf 1 'Écrivez 1 à 4.'
says own.pdf 1 'Encore.'
never_says own.pdf seed
[ "$(pdfinfo own.pdf | grep -E '^(Title|Pages)' | tr -s ' \n' ' ')" = 'Title: Tür Pages: 2 ' ] || fail "not one chapter"
echo "booklets read back as written"
