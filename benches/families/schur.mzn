% Colours 1..n so that no a + b = c has one colour throughout.
int: n;
int: colours;
array[1..n] of var 1..colours: x;
constraint forall(a in 1..n, b in a..n-a, k in 1..colours)(x[a] != k \/ x[b] != k \/ x[a + b] != k);
constraint x[1] = 1 /\ x[2] = 2;
solve :: int_search(x, dom_w_deg, indomain_min) satisfy;
