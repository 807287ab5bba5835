% Golfers play in groups each week, and no two meet twice. The first week is fixed.
int: groups;
int: size;
int: weeks;
int: n = groups * size;
array[1..weeks, 1..n] of var 1..groups: x;
constraint forall(w in 1..weeks, g in 1..groups)(sum(p in 1..n)(x[w, p] = g) = size);
constraint forall(p, q in 1..n where p < q)(sum(w in 1..weeks)(x[w, p] = x[w, q]) <= 1);
constraint forall(p in 1..n)(x[1, p] = (p - 1) div size + 1);
constraint forall(w in 2..weeks, p in 1..size)(x[w, p] = p);
solve :: int_search(array1d(x), dom_w_deg, indomain_min) satisfy;
