//! Holds counting to enumeration, and to published counts.

mod models;
mod published;
mod shares;
mod sweeps;
mod uniform;

use crate::{Loader, Model, Registry};

fn load(source: &str) -> Model {
    Loader::new(&Registry::standard()).text(source).unwrap_or_else(|error| panic!("{source}\n{error}"))
}
