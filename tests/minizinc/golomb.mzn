include "alldifferent.mzn";
int: n = 7;
array[1..n] of var 0..n * n: mark;
constraint mark[1] = 0 /\ forall(i in 2..n)(mark[i - 1] < mark[i]);
constraint alldifferent(i, j in 1..n where i < j)(mark[j] - mark[i]);
solve :: int_search(mark, input_order, indomain_min) minimize mark[n];
