% Indices that do not start at 1.
include "circuit.mzn";
include "inverse.mzn";
set of int: Town = 2..7;
array[Town] of var Town: next;
array[Town] of var Town: previous;
constraint circuit(next) /\ inverse(next, previous);
constraint sum(town in Town)([(town * other) mod 7 | other in Town][next[town] - 1]) <= 15;
solve satisfy;
