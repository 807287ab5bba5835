//! The limits on input. `docs/limits.md` states them; a test keeps the two in step.

/// The size of a `.csp` file.
pub(crate) const FILE_BYTES: usize = 8 << 20;
/// The size of a data file.
pub(crate) const DATA_BYTES: usize = 64 << 20;
/// Lists and objects inside one another in JSON.
pub(crate) const JSON_DEPTH: usize = 32;
/// Brackets, blocks and `if`s inside one another.
pub(crate) const NESTING: usize = 200;
/// Operations inside one another, once names and functions are expanded.
pub(crate) const EXPRESSION_DEPTH: u32 = 4_000;
/// Calls of a `def` inside one another.
pub(crate) const RECURSION: usize = 1_000;
pub(crate) const VARIABLES: usize = 1_000_000;
/// The entries of one list or array.
pub(crate) const LIST_LENGTH: usize = 4_000_000;
/// Steps taken to unroll a file: expressions evaluated and entries made.
pub(crate) const WORK: u64 = 50_000_000;
/// The size of a file that an editor checks, and the steps that checking takes.
pub(crate) const DRAFT_BYTES: usize = 1 << 20;
pub(crate) const DRAFT_WORK: u64 = 2_000_000;
/// Operations on variables, and clues, in a model.
pub(crate) const MODEL_SIZE: u64 = 4_000_000;
/// Files that `use` one another in a chain.
pub(crate) const USE_DEPTH: usize = 32;
/// The size of a link, and of what it decompresses to.
pub(crate) const LINK_BYTES: usize = 1 << 20;
/// The rows or columns of a board in a link.
pub(crate) const LINK_SIDE: usize = 150;
/// The rows of a sudoku in an f-puzzles link.
pub(crate) const SUDOKU_SIDE: usize = 36;
