predicate csp_circuit_reif(array[int] of var int: successors, int: first, var bool: holds);

predicate fzn_circuit_reif(array[int] of var int: successors, var bool: holds) =
  if length(successors) = 0 then holds else csp_circuit_reif(successors, min(index_set(successors)), holds) endif;
