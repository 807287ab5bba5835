predicate fzn_lex_lesseq_int(array[int] of var int: earlier, array[int] of var int: later);
