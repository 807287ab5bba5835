include "csp_table.mzn";

predicate fzn_table_bool(array[int] of var bool: entries, array[int, int] of bool: rows) =
  if length(entries) = 0 then true
  else csp_table([bool2int(entry) | entry in entries], [bool2int(value) | value in array1d(rows)])
  endif;
