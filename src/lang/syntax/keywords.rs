//! The words of the language, as error messages and editors explain them.

/// A word, an example of its use, and what it means.
pub(crate) type Keyword = (&'static str, &'static str, &'static str);

/// The words that begin a statement.
pub(crate) const STATEMENT_WORDS: &[Keyword] = &[
    (
        "param",
        "param n = 8",
        "A constant that `set` or `--set` may replace. Data has a shape: `param staff: table(name, wage)`.",
    ),
    (
        "let",
        "let m = n * n",
        "A name for any value, until the end of its block. `let t[i in 1..n] = …` makes an array.",
    ),
    ("def", "def beside(a, b) = abs(a - b) == 1", "A function. A Boolean one is a new constraint."),
    (
        "enum",
        "enum Pet { dog, fox }",
        "Ordered names: a domain, an index set and a list. `enum Nurse = staff.name` takes them from a list.",
    ),
    ("var", "var x[1..3] in 1..9", "Variables, with their index sets and their domain."),
    ("hidden", "hidden var h in 0..9", "A helper. Solutions that differ only in helpers are one."),
    ("for", "for i in 1..n where i != 3 { … }", "Repeats a block, or the entry of a list."),
    ("if", "if c then a else b", "Chooses a value. `if c { … } else { … }` chooses a block, by a constant condition."),
    ("rule", "rule \"row {i}\" { … }", "Names its constraints as one rule, for conflicts and hints."),
    ("given", "given cell = clues", "Clues: what is known of the solution. A blank gives none."),
    ("require", "require n > 0, \"bad size {n}\"", "Checks data, with your own message."),
    ("advise", "advise \"try --set n=5\"", "What to say if there is no solution."),
    ("prefer", "prefer x == 1 with cost: 5", "A wish, which a solution may break at its cost."),
    ("minimize", "minimize cost, -worth", "The objectives to make small, most important first."),
    ("maximize", "maximize worth, -cost", "The objectives to make large, most important first."),
    ("show", "show g with boxes: (3, 3)", "What to print or draw."),
    ("say", "say shading(shaded)", "How hints speak of variables, or of the rule or clue just stated."),
    ("expect", "expect 1 solution", "What `csp test` verifies: a count, or `expect optimum 34`."),
    ("use", "use sudoku", "Includes a bundled genre or library, or a file whose path is in quotes."),
    ("set", "set box = 2", "Replaces a `param` of a used file. In a recipe, gives it or an entry of it a value."),
    ("generate", "generate 10x10 as (h, w) { … } then { … }", "A recipe for new puzzles, and their usual size."),
    ("reveal", "reveal clues[p] = 3", "In a recipe, a clue that a puzzle may have or do without."),
];

/// The words that stand inside a statement.
pub(crate) const INNER_WORDS: &[Keyword] = &[
    ("where", "for i in 1..n where i != 3", "Keeps the rounds of a loop in which a condition holds."),
    ("then", "if c then a else b", "The value if the condition holds. In a recipe, what follows the solution."),
    ("else", "if c then a else b", "The value, or the block, if no condition holds."),
    ("with", "show g with boxes: (3, 3)", "The options of a statement."),
    ("as", "generate 10x10 as (h, w) { … }", "Names the size that a recipe is asked for."),
    ("in", "x in [1, 2, 5]", "Membership. Also gives a loop its values, and a variable its domain."),
    ("and", "a and b", "Both hold."),
    ("or", "a or b", "At least one holds."),
    ("xor", "a xor b", "Exactly one holds."),
    ("not", "not a", "The opposite of a condition, or of each entry of an array."),
    ("div", "a div b", "Division, rounded down."),
    ("mod", "a mod b", "The remainder, which has the divisor's sign."),
    ("true", "true", "A condition that holds, and 1 in arithmetic."),
    ("false", "false", "A condition that fails, and 0 in arithmetic."),
    ("blank", "blank", "No value, as in an empty cell of a grid."),
    ("bool", "var shaded in bool", "The list `[false, true]`."),
    ("read", "read(\"staff.csv\")", "The data in a CSV, TSV, JSON or grid file, relative to this one."),
    ("grid", "grid { … }", "A constant with a row on each line. `.` is blank."),
    ("generating", "if generating { … }", "True only while a generator draws its solution."),
    ("hinting", "if hinting { … }", "True only in the model that hints reason with."),
];

/// The words that may follow the name of a `param` and a colon.
pub(crate) const SHAPE_WORDS: &[Keyword] = &[
    ("list", "param weight: list", "One row, one column, or a JSON list."),
    ("grid", "param distance: grid", "Rows and columns. Names along the top and the left become its indices."),
    ("table", "param staff: table(name, wage)", "A list of records, from a sheet that has these columns."),
];

/// The words that may follow `expect`.
pub(crate) const EXPECT_WORDS: &[Keyword] = &[
    ("optimum", "expect optimum 34", "The best value of the objective."),
    ("solutions", "expect 92 solutions", "The exact number of solutions."),
    ("solution", "expect 1 solution", "The puzzle is unique."),
];

pub(crate) const PREFER_OPTIONS: &[Keyword] = &[("cost", "cost: 5", "What breaking the wish costs; else 1.")];

pub(crate) const GENERATE_OPTIONS: &[Keyword] = &[
    ("keep", "keep: [top, left]", "No clue of these parameters is dropped."),
    ("minimal", "minimal: false", "A clue stays unless a little search shows that it can go."),
];

/// The functions that only a recipe has.
pub(crate) const RECIPE_FUNCTIONS: &[Keyword] = &[
    ("pick", "pick(place, options)", "One of the options at random, or blank if there are none."),
    ("twin", "twin(p)", "One cell for all those that the symmetry carries p to."),
    ("random_rooms", "random_rooms(board, sizes, test?)", "A grid of labels for connected rooms."),
    ("random_paths", "random_paths(board, sizes, test?)", "A list of paths that cover the board."),
];

/// Whether a word can be no name.
pub(crate) fn is_reserved(word: &str) -> bool {
    const RESERVED: &str =
        "param let def enum var for where if then else or xor and not in div mod true false blank generating";
    RESERVED.split(' ').any(|own| own == word)
}

/// The example of a word's use, if it is one of these.
pub(crate) fn form_of(word: &str, words: &[Keyword]) -> Option<&'static str> {
    words.iter().find(|(own, ..)| *own == word).map(|&(_, form, _)| form)
}
