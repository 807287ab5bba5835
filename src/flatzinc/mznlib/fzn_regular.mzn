include "csp_table.mzn";

% A table for each step prunes as much as a propagator for the whole automaton would.
predicate fzn_regular(array[int] of var int: word, int: states, int: symbols, array[int, int] of int: next,
                      int: start, set of int: accepting) =
  let {
    array[int] of var int: letters = array1d(word);
    array[0..length(word)] of var 1..states: state;
    array[int] of int: arcs = [
      [from, symbol, next[from, symbol]][column]
      | from in 1..states, symbol in 1..symbols where next[from, symbol] != 0, column in 1..3
    ];
  } in state[0] = start /\ state[length(word)] in accepting /\ forall(step in 1..length(word))(
    letters[step] in 1..symbols /\ csp_table([state[step - 1], letters[step], state[step]], arcs)
  );
