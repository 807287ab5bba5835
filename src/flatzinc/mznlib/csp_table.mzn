% FlatZinc has only flat arrays, so the rows follow one another.
predicate csp_table(array[int] of var int: entries, array[int] of int: rows);
predicate csp_table_reif(array[int] of var int: entries, array[int] of int: rows, var bool: holds);
