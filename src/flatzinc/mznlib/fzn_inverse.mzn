% FlatZinc's arrays start at 1, so each one's first index is passed along.
predicate csp_inverse(array[int] of var int: forward, int: forward_first,
                      array[int] of var int: backward, int: backward_first);

predicate fzn_inverse(array[int] of var int: forward, array[int] of var int: backward) =
  if length(forward) = 0 \/ length(backward) = 0 then length(forward) = length(backward)
  else csp_inverse(forward, min(index_set(forward)), backward, min(index_set(backward)))
  endif;
