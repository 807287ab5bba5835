//! The standard library: the built-in constraints, and the functions on lists, grids and text.

mod geometry;
mod grids;
mod identity;
mod lists;
mod numbers;
mod ordering;
mod text;

use crate::constraints::{BUILT_INS, Registration};
use crate::model::Registry;

/// The headings of `csp list`, in order.
pub(crate) const GROUPS: [&str; 6] = ["Core", "Global", "Geometry", "Graph", "Text", "Your own"];

impl Registry {
    /// The standard library.
    pub fn standard() -> Registry {
        let functions: [(&str, Registration); 6] = [
            ("Core", lists::register),
            ("Core", numbers::register),
            ("Core", ordering::register),
            ("Core", grids::register),
            ("Geometry", geometry::register),
            ("Text", text::register),
        ];
        let mut registry = Registry::empty();
        for (group, register) in functions.iter().chain(BUILT_INS) {
            registry.group = group;
            register(&mut registry);
        }
        registry.group = GROUPS[GROUPS.len() - 1];
        registry
    }
}

impl Default for Registry {
    fn default() -> Registry {
        Registry::standard()
    }
}
