% The states are functions of the word. A missing arc or an unknown symbol leads to state 0 for good.
predicate fzn_regular_reif(array[int] of var int: word, int: states, int: symbols, array[int, int] of int: next,
                           int: start, set of int: accepting, var bool: holds) =
  let {
    array[int] of var int: letters = array1d(word);
    array[0..length(word)] of var 0..states: state;
    array[int] of int: arcs = [
      if from = 0 \/ symbol in {0, symbols + 1} then 0 else next[from, symbol] endif
      | from in 0..states, symbol in 0..symbols + 1
    ];
  } in state[0] = start /\ (holds <-> state[length(word)] in accepting) /\ forall(step in 1..length(word))(
    state[step] = arcs[state[step - 1] * (symbols + 2) + max(0, min(letters[step], symbols + 1)) + 1]
  );
