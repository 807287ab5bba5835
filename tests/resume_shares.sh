#!/usr/bin/env bash
# Counts in shares under GNU parallel, kills one share, resumes, and checks that the total is exact.
# Usage: tests/resume_shares.sh CSP_BINARY
set -euo pipefail
csp=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# On its first run, share 3 reads its model from a pipe that stays empty, so it is sure to be killed.
cat > share.sh <<END
if [ "\$1" = 3 ] && mkfifo stalled 2> /dev/null; then
  exec timeout -s KILL 0.3 "$csp" count stalled --part 3/6
fi
exec "$csp" count eight_queens --set n=12 --threads 1 --part "\$1/6"
END
shares() { seq 6 | parallel --will-cite --joblog jobs.log --resume-failed 'sh share.sh {} > share.{}.txt'; }
total() { awk '{ total += $1 } END { print total }' share.*.txt; }

if shares 2> /dev/null || [ -s share.3.txt ] || [ "$(total)" -ge 14200 ]; then
  echo "share 3 should have been killed" >&2
  exit 1
fi
shares
[ "$(total)" = 14200 ] && [ "$(wc -l < jobs.log)" = 8 ] || { echo "wrong total: $(total)" >&2; exit 1; }
echo "12 queens in 6 shares, one killed and resumed: $(total)"
