predicate fzn_lex_less_int(array[int] of var int: earlier, array[int] of var int: later);
