predicate bool_clause_reif(array[int] of var bool: positive, array[int] of var bool: negative, var bool: holds);
predicate array_int_maximum(var int: greatest, array[int] of var int: entries);
predicate array_int_minimum(var int: least, array[int] of var int: entries);

% MiniZinc needs these two declared; csp refuses them.
predicate array_float_maximum(var float: greatest, array[int] of var float: entries);
predicate array_float_minimum(var float: least, array[int] of var float: entries);
