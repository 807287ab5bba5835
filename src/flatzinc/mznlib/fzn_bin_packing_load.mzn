predicate csp_bin_packing(array[int] of var int: bins, array[int] of int: sizes, array[int] of var int: loads, int: first);

predicate fzn_bin_packing_load(array[int] of var int: loads, array[int] of var int: bins, array[int] of int: sizes) =
  csp_bin_packing(bins, sizes, loads, if length(loads) = 0 then 1 else min(index_set(loads)) endif);
