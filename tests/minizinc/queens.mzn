include "alldifferent.mzn";
int: n = 7;
array[1..n] of var 1..n: queen;
constraint alldifferent(queen);
constraint alldifferent(row in 1..n)(queen[row] + row) /\ alldifferent(row in 1..n)(queen[row] - row);
solve :: int_search(queen, first_fail, indomain_median) satisfy;
