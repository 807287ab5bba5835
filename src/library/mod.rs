//! The standard library: the built-in constraints, and the functions on lists, grids and text.

mod geometry;
mod grids;
mod identity;
mod lists;
mod numbers;
mod ordering;
mod text;

use crate::constraints::{BUILT_INS, Registration};
use crate::model::{Group, Registry};

impl Registry {
    /// The standard library.
    pub fn standard() -> Registry {
        let functions: [(Group, Registration); 6] = [
            (Group::Core, lists::register),
            (Group::Core, numbers::register),
            (Group::Core, ordering::register),
            (Group::Core, grids::register),
            (Group::Geometry, geometry::register),
            (Group::Text, text::register),
        ];
        let mut registry = Registry::empty();
        for &(group, register) in functions.iter().chain(BUILT_INS) {
            registry.group = group;
            register(&mut registry);
        }
        registry.group = Group::YourOwn;
        registry
    }
}

impl Default for Registry {
    fn default() -> Registry {
        Registry::standard()
    }
}
