include "csp_table.mzn";

predicate fzn_table_int_reif(array[int] of var int: entries, array[int, int] of int: rows, var bool: holds) =
  if length(entries) = 0 then holds
  else csp_table_reif(entries, array1d(rows), holds)
  endif;
