predicate fzn_lex_less_bool(array[int] of var bool: earlier, array[int] of var bool: later);
