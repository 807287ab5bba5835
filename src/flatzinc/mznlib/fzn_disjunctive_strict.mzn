include "csp_cumulative.mzn";

% Here a task of duration 0 may not lie inside another.
predicate fzn_disjunctive_strict(array[int] of var int: starts, array[int] of var int: durations) =
  csp_cumulative(starts, durations, [1 | start in starts], 1) /\
  forall(instant, other in index_set(starts) where instant != other /\ lb(durations[instant]) <= 0)(
    starts[instant] + durations[instant] <= starts[other] \/ starts[other] + durations[other] <= starts[instant]
  );
