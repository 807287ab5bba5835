include "csp_cumulative.mzn";

predicate fzn_cumulative(array[int] of var int: starts, array[int] of var int: durations,
                         array[int] of var int: needs, var int: capacity) =
  csp_cumulative(starts, durations, needs, capacity);
