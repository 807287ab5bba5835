% An objective with no declared bounds.
include "cumulative.mzn";
include "disjunctive.mzn";
array[1..6] of int: duration = [3, 2, 4, 2, 5, 1];
array[1..6] of int: demand = [2, 1, 2, 3, 1, 2];
array[1..6] of var 0..20: start;
var int: finish;
constraint forall(task in 1..6)(start[task] + duration[task] <= finish);
constraint cumulative(start, duration, demand, 4) /\ disjunctive(start[1..3], duration[1..3]);
constraint start[4] + duration[4] <= start[5] \/ start[5] + duration[5] <= start[6];
solve :: seq_search([int_search(start, smallest, indomain_min), int_search([finish], input_order, indomain_min)])
  minimize finish;
