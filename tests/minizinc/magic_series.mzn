int: n = 12;
array[0..n - 1] of var 0..n: series;
constraint forall(value in 0..n - 1)(series[value] = count(series, value));
solve satisfy;
