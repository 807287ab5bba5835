include "csp_table.mzn";

predicate fzn_table_int(array[int] of var int: entries, array[int, int] of int: rows) =
  if length(entries) = 0 then true
  else csp_table(entries, array1d(rows))
  endif;
