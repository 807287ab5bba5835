% Colours a graph. The ends of the first edge get the first two colours.
int: n;
int: m;
int: colours;
array[1..m] of 1..n: one;
array[1..m] of 1..n: other;
array[1..n] of var 1..colours: x;
constraint forall(e in 1..m)(x[one[e]] != x[other[e]]);
constraint x[one[1]] = 1 /\ x[other[1]] = 2;
solve :: int_search(x, dom_w_deg, indomain_min) satisfy;
