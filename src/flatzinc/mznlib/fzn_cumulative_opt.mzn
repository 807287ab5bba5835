include "csp_cumulative.mzn";

predicate fzn_cumulative_opt(array[int] of var opt int: starts, array[int] of var int: durations,
                             array[int] of var int: needs, var int: capacity) =
  csp_cumulative([deopt(start) | start in starts], durations,
                 [occurs(starts[task]) * needs[task] | task in index_set(starts)], capacity);
