% n jobs of n steps, each step on its own machine: finish as early as possible.
int: n;
array[1..n*n] of int: machine;
array[1..n*n] of int: length;
array[1..n*n] of var 0..sum(length): start;
var 0..sum(length): finish;
constraint forall(s in 1..n*n)(start[s] + length[s] <= if s mod n = 0 then finish else start[s + 1] endif);
constraint forall(s, t in 1..n*n where s < t /\ machine[s] = machine[t])(
  start[s] + length[s] <= start[t] \/ start[t] + length[t] <= start[s]);
solve :: int_search(start, smallest, indomain_split) minimize finish;
output [show(finish)];
