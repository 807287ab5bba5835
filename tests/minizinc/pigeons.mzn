% No solution.
array[1..7] of var 1..6: hole;
constraint forall(i, j in 1..7 where i < j)(hole[i] != hole[j]);
solve satisfy;
