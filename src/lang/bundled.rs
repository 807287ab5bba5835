//! The puzzles that are built into the program.

macro_rules! bundle {
    ($($name:ident)*) => { &[$((stringify!($name), include_str!(concat!("../../puzzles/", stringify!($name), ".csp")))),*] };
}

/// The name and text of every file under `puzzles/`; a test keeps the list complete.
pub(crate) const BUNDLED: &[(&str, &str)] = bundle!(
    eight_queens sudoku
);

pub(crate) fn bundled(name: &str) -> Option<(&'static str, &'static str)> {
    BUNDLED.iter().copied().find(|(known, _)| *known == name)
}
