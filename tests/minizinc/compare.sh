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

# Debian's Gecode cannot read globals.mzn, so this one is checked against a known count.
cat >"$scratch/everything.mzn" <<'MODEL'
include "globals.mzn";
array[1..4] of var 1..4: next;
constraint all_different(next) /\ not circuit(next) /\ not table(next[1..2], [| 1, 2 |]);
MODEL
if [[ $(answer "$scratch/everything.mzn" csp | grep -c next) == 16 ]]; then
    echo "ok     globals.mzn"
else
    echo "FAILED globals.mzn" >&2
    failed=1
fi
exit $failed
