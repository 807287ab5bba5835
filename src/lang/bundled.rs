//! The puzzles that are built into the program.

use super::syntax::{Expression, ExpressionKind, StatementKind, Symbols, parse_file};
use crate::diagnostic::{Result, Source};

macro_rules! bundle {
    ($($name:ident)*) => { &[$((stringify!($name), include_str!(concat!("../../puzzles/", stringify!($name), ".csp")))),*] };
}

/// The name and text of every file under `puzzles/`; a test keeps the list complete.
pub(crate) const BUNDLED: &[(&str, &str)] = bundle!(
    akari binairo costas eight_queens fillomino futoshiki golomb hashi hidato hitori jigsaw kakuro kenken killer
    knapsack knights_and_knaves knights_tour langford latin_square magic_square map_colouring masyu minesweeper
    nonogram nurikabe send_more_money skyscrapers slitherlink star_battle sudoku sudoku_x tents variant_sudoku
    zebra
);

pub(crate) fn bundled(name: &str) -> Option<(&'static str, &'static str)> {
    BUNDLED.iter().copied().find(|(known, _)| *known == name)
}

/// A data file for a genre: its rules as a comment, and its example as `set` lines to edit.
pub(crate) fn starter(name: &str, text: &str) -> Result<String> {
    let source = Source::new(name, text);
    let rules: String = text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    let mut starter = format!("{rules}use {name}\n\n");
    for statement in parse_file(&source.span(0, source.text.len()), &mut Symbols::default())? {
        match &statement.kind {
            StatementKind::Param(name, value) | StatementKind::Set(name, value) if is_data(value) => {
                starter += &format!("set {} = {}\n", name.text(), value.span.text());
            }
            StatementKind::ExpectSolutions(_) | StatementKind::ExpectOptimum(_) => {
                starter += &format!("\n{}\n", statement.span.text())
            }
            _ => {}
        }
    }
    Ok(starter)
}

/// A default that is worked out from other parameters is best left to be worked out.
fn is_data(value: &Expression) -> bool {
    match &value.kind {
        ExpressionKind::Literal(_) => true,
        ExpressionKind::List(items) | ExpressionKind::Tuple(items) => items.iter().all(is_data),
        _ => false,
    }
}
