//! `csp import`

use std::path::Path;

use super::{exit, invocation, output};
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::lang::Loader;
use crate::links::Import;
use crate::model::Registry;
use crate::puzzle::Puzzle;

pub(super) fn run(link: &str, registry: &Registry, limits: &Limits) -> Result<u8> {
    let import = if Import::is_link(link) {
        Import::link(link)?
    } else {
        let (name, file) = invocation::open(Path::new(link))?;
        Import::read(&name, file)?
    };
    // Only the genre knows which clues it admits.
    let puzzle = Puzzle::imported(&Loader::new(registry).limits(limits.clone()), &import)?;
    puzzle.warnings()?.into_iter().for_each(output::warn);
    output::print(&import.source).and(Ok(exit::YES))
}
