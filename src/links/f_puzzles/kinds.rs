//! The keys of f-puzzles, each with its parameter in `puzzles/lib/variants.csp`.

/// How the entries under a key are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Flag,
    /// This word in the list under `negative`.
    Negative(&'static str),
    /// `{cell}`
    Cell,
    /// `{cells}`, each of them on its own.
    EachCell,
    /// `{cells}`
    Region,
    /// `{cells, value?}`
    Cage,
    /// `{cells, value?}` for two cells.
    Dot,
    /// `{cells, value}` with this value.
    Mark(&'static str),
    /// `{cells, values}`
    Quadruple,
    /// `{cells, cloneCells}`
    Clone,
    /// `{lines}`. f-puzzles itself draws some; the others need a decoration in this colour.
    Lines(Option<&'static str>),
    /// `{lines, value?}`
    Whispers,
    /// `{cells, lines}` with one cell in the circle.
    Arrow,
    /// The same with more.
    PillArrow,
    /// `{cell, value}`, and whether f-puzzles itself draws it.
    Outside(bool),
    /// `{cell, direction, value}`
    LittleKiller,
}

/// A key, its parameter and its form.
pub(super) const KINDS: &[(&str, &str, Form)] = &[
    ("diagonal+", "rising_diagonal", Form::Flag),
    ("diagonal-", "falling_diagonal", Form::Flag),
    ("antiknight", "anti_knight", Form::Flag),
    ("antiking", "anti_king", Form::Flag),
    ("disjointgroups", "disjoint_groups", Form::Flag),
    ("nonconsecutive", "non_consecutive", Form::Flag),
    ("negative", "no_doubles", Form::Negative("ratio")),
    ("negative", "strict_xv", Form::Negative("xv")),
    ("extraregion", "extra_regions", Form::Region),
    ("killercage", "cages", Form::Cage),
    ("odd", "odd_cells", Form::Cell),
    ("even", "even_cells", Form::Cell),
    ("maximum", "maximums", Form::Cell),
    ("minimum", "minimums", Form::Cell),
    ("columnindexer", "column_indexers", Form::EachCell),
    ("rowindexer", "row_indexers", Form::EachCell),
    ("boxindexer", "box_indexers", Form::EachCell),
    ("quadruple", "quadruples", Form::Quadruple),
    ("clone", "clones", Form::Clone),
    ("difference", "white_dots", Form::Dot),
    ("ratio", "black_dots", Form::Dot),
    ("xv", "x_marks", Form::Mark("X")),
    ("xv", "v_marks", Form::Mark("V")),
    ("arrow", "arrows", Form::Arrow),
    ("arrow", "pill_arrows", Form::PillArrow),
    ("thermometer", "thermometers", Form::Lines(None)),
    ("palindrome", "palindromes", Form::Lines(None)),
    ("betweenline", "between_lines", Form::Lines(None)),
    ("slowthermometer", "slow_thermometers", Form::Lines(Some("#6495ED"))),
    ("doublearrow", "double_arrows", Form::Lines(Some("#C54B8B"))),
    ("renban", "renbans", Form::Lines(Some("#F067F0"))),
    ("nabner", "nabners", Form::Lines(Some("#C9C883"))),
    ("zipperline", "zippers", Form::Lines(Some("#CDB1EC"))),
    ("regionsumline", "region_sum_lines", Form::Lines(Some("#2ECBFF"))),
    ("entropicline", "entropic_lines", Form::Lines(Some("#FFCCAA"))),
    ("modularline", "modular_lines", Form::Lines(Some("#33BBBB"))),
    ("whispers", "whispers", Form::Whispers),
    ("littlekillersum", "little_killers", Form::LittleKiller),
    ("sandwichsum", "sandwiches", Form::Outside(true)),
    ("xsum", "x_sums", Form::Outside(false)),
    ("skyscraper", "skyscrapers", Form::Outside(false)),
];

/// The directions of a little killer.
pub(super) const DIAGONALS: [(&str, (i64, i64)); 4] =
    [("UL", (-1, -1)), ("UR", (-1, 1)), ("DL", (1, -1)), ("DR", (1, 1))];

/// The region of each cell, from 0, where a cell does not say.
pub(super) fn boxes(side: usize, (rows, columns): (usize, usize)) -> Vec<usize> {
    (0..side * side).map(|place| place / side / rows * rows + place % side / columns).collect()
}
