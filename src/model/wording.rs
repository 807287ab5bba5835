//! How hints speak of a model's variables, rules and clues: what its `say` lines have said.

use rustc_hash::FxHashMap;

use super::parts::Premise;

/// Empty unless the model was made for hints.
#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    pub variables: FxHashMap<usize, Naming>,
    pub premises: FxHashMap<Premise, Phrasing>,
}

/// How one variable is spoken of.
#[derive(Clone, Debug)]
pub(crate) struct Naming {
    /// At least one, such as `the top of r2c1` and `the bottom of r1c1`.
    pub names: Vec<String>,
    /// In half cells: twice its cell's position, or the sum of the two cells that it lies between.
    pub site: Option<(i64, i64)>,
    /// What it is, from its least value up. Values beyond these are spoken of as they are written.
    pub values: Vec<String>,
    /// For each value likewise, the characters by which a player may mark it.
    pub marks: Vec<String>,
}

/// How one rule or clue is spoken of.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrasing {
    /// In place of its own name.
    pub name: Option<String>,
    /// Why it gives a variable a value, from the least value up. The last serves for all beyond it.
    pub because: Vec<String>,
    /// If it is a count: of what, and the value that such a thing has.
    pub counts: Option<(String, i64)>,
    /// It goes without saying.
    pub is_obvious: bool,
    /// It was stated only for hints, and follows from the other rules.
    pub is_lemma: bool,
    /// For a lemma: the position of the clue that it rests on.
    pub about: Option<(i64, i64)>,
}
