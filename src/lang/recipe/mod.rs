//! What the `generate` statements of a program say, and the random choices that following them takes.

mod cell;
mod dice;
mod outline;
mod partition;
mod run;

pub(crate) use cell::{Cell, cells_in, distance};
pub(crate) use dice::Dice;
pub(super) use dice::Site;
pub(crate) use outline::Recipe;
pub(super) use outline::{generate_statements, has_statement};
pub(super) use partition::{Pieces, Wanted};
pub(crate) use run::{Flaw, Followed, Part, Reveal, Run, Stage};
