//! Puzzles as people share them: puzz.link and f-puzzles links, Tatham's game ids, and `.non` files.
//!
//! A link is read into the name of a genre and values for its parameters, and so into `.csp` source. How a
//! genre's parameters are spelled in a link is a comment line in its own file, which `format` parses, over
//! the shared `codecs`.

mod board;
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

/// Each site that has links for a genre, with its names for that genre.
#[cfg(feature = "cli")]
pub(crate) fn names_on_sites(genre: crate::lang::Genre) -> String {
    let on_site = |site| format::Format::names_of(genre, site).map(move |name| format!("{site}: {name}"));
    [puzz_link::SITE, f_puzzles::SITE, tatham::SITE].into_iter().flat_map(on_site).collect::<Vec<_>>().join(" ")
}
