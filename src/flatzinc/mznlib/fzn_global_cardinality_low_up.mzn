include "fzn_global_cardinality.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: entries, array[int] of int: values,
                                        array[int] of int: least, array[int] of int: most) =
  let {
    array[index_set(values)] of var 0..length(entries): counts;
  } in forall(value in index_set(values))(counts[value] >= least[value] /\ counts[value] <= most[value]) /\
  csp_cardinality(values, counts, entries);
