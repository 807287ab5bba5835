include "regular.mzn";
include "global_cardinality.mzn";
include "lex_less.mzn";
% Shifts 1 and 2, and 3 for a day off; at most two days of work in a row, and no 1 after a 2.
array[1..4, 1..3] of int: next = [| 2, 3, 1 | 4, 4, 1 | 0, 4, 1 | 0, 0, 1 |];
array[1..3, 1..4] of var 1..3: shift;
constraint forall(nurse in 1..3)(regular(shift[nurse, ..], 4, 3, next, 1, 1..4));
constraint forall(day in 1..4)(global_cardinality(shift[.., day], [1, 2], [1, 1]));
constraint forall(nurse in 1..2)(lex_less(shift[nurse, ..], shift[nurse + 1, ..]));
solve satisfy;
