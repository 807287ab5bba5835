% FlatZinc's arrays start at 1, so the first index is passed along.
predicate csp_circuit(array[int] of var int: successors, int: first);

predicate fzn_circuit(array[int] of var int: successors) =
  if length(successors) = 0 then true else csp_circuit(successors, min(index_set(successors))) endif;
