include "csp_cumulative.mzn";

predicate fzn_disjunctive(array[int] of var int: starts, array[int] of var int: durations) =
  csp_cumulative(starts, durations, [1 | start in starts], 1);
