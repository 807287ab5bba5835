% Optional variables.
include "subcircuit.mzn";
array[1..4] of var 1..4: next;
array[1..3] of var opt 1..2: bonus;
constraint subcircuit(next) /\ sum(bonus) = sum(i in 1..4 where next[i] != i)(1);
constraint forall(i in 1..3)(absent(bonus[i]) <-> next[i] = i);
solve satisfy;
