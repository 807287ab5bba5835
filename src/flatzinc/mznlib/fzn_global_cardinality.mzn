predicate csp_cardinality(array[int] of int: values, array[int] of var int: counts, array[int] of var int: entries);

predicate fzn_global_cardinality(array[int] of var int: entries, array[int] of int: values,
                                 array[int] of var int: counts) =
  csp_cardinality(values, counts, entries) /\ sum(counts) <= length(entries);
