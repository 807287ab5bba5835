#!/usr/bin/env bash
# Runs models through MiniZinc with csp and with Gecode, and compares their solution sets or optima.
# Usage: compare.sh CSP_BINARY [MODEL.mzn...]    By default, the models in this folder.
set -euo pipefail

csp=${1:?usage: compare.sh CSP_BINARY [MODEL.mzn...]}
shift
(($#)) || set -- "$(dirname "$0")"/*.mzn
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$csp" fzn --install "$scratch" >/dev/null
export MZN_SOLVER_PATH=$scratch

# answer MODEL SOLVER [FLAG...]: prints the optimum, or the solutions sorted, a line each.
answer() {
    local model=$1 out=$scratch/out
    shift
    # MiniZinc would hide a repeated solution without --non-unique.
    if ! minizinc --solver "$@" -a --non-unique --time-limit 60000 --output-mode dzn --output-objective "$model" \
        >"$out" 2>"$scratch/errors" || ! grep -qxE '==========|=====UNSATISFIABLE=====' "$out"; then
        echo "FAILED $model: no complete answer from $*" >&2
        tail -n 20 "$out" "$scratch/errors" >&2
        return 1
    fi
    if grep -q '^_objective' "$out"; then
        grep '^_objective' "$out" | tail -n 1
    else
        awk '/^(-----|=====)/ { print solution $0; solution = ""; next } { solution = solution $0 " " }' "$out" | sort
    fi
}

failed=0
for model in "$@"; do
    # Gecode may repeat a solution that differs only in the helpers of a decomposition.
    answer "$model" gecode | uniq >"$scratch/gecode" || { failed=1; continue; }
    for flag in "" -f; do
        if answer "$model" csp $flag >"$scratch/csp" && diff "$scratch/gecode" "$scratch/csp" | head -n 20; then
            echo "ok     $(basename "$model") $flag"
        else
            echo "FAILED $model $flag" >&2
            failed=1
        fi
    done
done

# known_count NAME COUNT: Debian's Gecode cannot read globals.mzn, so these models have known counts.
known_count() {
    { echo 'include "globals.mzn";'; cat; } >"$scratch/$1.mzn"
    if [[ $(answer "$scratch/$1.mzn" csp | grep -c ' = ') == "$2" ]]; then
        echo "ok     $1"
    else
        echo "FAILED $1" >&2
        failed=1
    fi
}

known_count negated 16 <<'MODEL'
array[1..4] of var 1..4: next;
constraint all_different(next) /\ not circuit(next) /\ not table(next[1..2], [| 1, 2 |]);
MODEL

# Whatever a reified constraint says, each assignment is a solution once.
for constraint in 'regular(x, 2, 2, [| 2, 1 | 0, 2 |], 1, {2})' 'all_different(x)' 'all_different_except_0(x)' \
    'circuit(x)' 'inverse(x, x)' 'lex_less(x, [2, 2, 2])' 'lex_lesseq(x, [2, 2, 2])' 'table(x, [| 1, 2, 3 |])' \
    'cumulative(x, [1, 2, 1], [1, 1, 1], 2)' 'disjunctive(x, [1, 0, 1])' 'diffn(x, x, [1, 1, 1], [1, 1, 1])' \
    'bin_packing_load([2, 1], x, [1, 1, 1])' 'global_cardinality(x, [1, 2], [1, 1])'; do
    known_count "${constraint%%(*}_reified" 27 <<<"array[1..3] of var 1..3: x; var bool: b; constraint b <-> $constraint;"
done
exit $failed
