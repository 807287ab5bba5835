predicate fzn_lex_lesseq_bool(array[int] of var bool: earlier, array[int] of var bool: later);
