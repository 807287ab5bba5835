//! Puzzles as people share them: puzz.link and f-puzzles links, Tatham's game ids, and `.non` files.
//!
//! A link is read into the name of a genre and values for its parameters, and so into `.csp` source. How a
//! genre's parameters are spelled in a link is a comment line in its own file, which `format` parses, over
//! the shared `codecs`.

mod codecs;
mod cursor;
mod export;
mod f_puzzles;
mod field;
mod format;
mod import;
mod non;
mod parameters;
mod puzz_link;
mod sheet;
mod tatham;

pub(crate) use export::export;
pub use import::Import;

/// The words that begin a format's line in a genre's file.
#[cfg(feature = "cli")]
pub(crate) const SITES: [&str; 3] = [puzz_link::SITE, f_puzzles::SITE, tatham::SITE];
