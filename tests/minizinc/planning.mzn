% Each scheduling and packing constraint that csp takes whole, with lengths that may be 0.
include "bin_packing_capa.mzn";
include "diffn.mzn";
include "disjunctive_strict.mzn";
include "global_cardinality_low_up.mzn";

array[1..3] of var 0..2: x;
array[1..3] of var 0..1: y;
array[1..3] of var 0..2: size;

constraint disjunctive_strict(x, size);
constraint diffn(y, x, size, [1, 2, 1]);
constraint bin_packing_capa(array1d(0..1, [5, 4]), y, [2, 3, 2]);
constraint global_cardinality_low_up(size, [0, 1, 2], [0, 1, 0], [2, 2, 1]);
