include "csp_table.mzn";

predicate fzn_table_bool_reif(array[int] of var bool: entries, array[int, int] of bool: rows, var bool: holds) =
  if length(entries) = 0 then holds
  else csp_table_reif([bool2int(entry) | entry in entries], [bool2int(value) | value in array1d(rows)], holds)
  endif;
