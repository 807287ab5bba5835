//! Starting a search from an earlier solution.

use std::io::Read;

use serde_json::Value as Json;

use super::definition::Puzzle;
use crate::diagnostic::{Error, Result, Source};
use crate::model::{Axis, Expr, Value};
use crate::search::Solution;

impl Puzzle {
    /// Makes solving try the values of an earlier solution first. Messages call the input `name`.
    ///
    /// The input is what `csp solve --format json` printed, of which the last solution counts, or just a
    /// serialised [`Solution`]. Variables are matched by name, and their entries by position. The rules
    /// and data may have changed since: values that no longer fit are passed over.
    pub fn start_from(mut self, name: &str, json: impl Read) -> Result<Puzzle> {
        let help = "save one with `csp solve … --format json`";
        let source = Source::read(name, json)?;
        let objects: Vec<Json> = (serde_json::Deserializer::from_str(&source.text).into_iter())
            .collect::<serde_json::Result<_>>()
            .map_err(|cause| Error::new(format!("{name} is not JSON: {cause}")).with_help(help))?;
        let reported = objects.iter().rev().find_map(|object| object.get("solution").filter(|found| found.is_object()));
        let earlier = reported.or(objects.first()).unwrap_or(&Json::Null);
        let mut start = Vec::new();
        for (key, declaration) in Solution::keys(self.model()?) {
            collect(declaration.terms(), &declaration.axes, &earlier[&key], &mut start);
        }
        if start.is_empty() {
            return Err(Error::new(format!("{name} has no value for any variable of this model")).with_help(help));
        }
        self.start = start;
        Ok(self)
    }
}

/// Pairs the variables of an array with the values in nested lists.
fn collect(terms: &[Value], axes: &[Axis], earlier: &Json, start: &mut Vec<(Expr, i64)>) {
    match (axes.split_first(), terms, earlier) {
        (Some((axis, inner)), [_, ..], Json::Array(rows)) => {
            for (terms, row) in terms.chunks(terms.len() / axis.length).zip(rows) {
                collect(terms, inner, row, start);
            }
        }
        (None, [term], _) => start.extend(term.scalar().ok().zip(code(term, earlier))),
        _ => {}
    }
}

/// The number that stands for an earlier value of this variable.
fn code(term: &Value, earlier: &Json) -> Option<i64> {
    match earlier {
        Json::Bool(truth) => Some((*truth).into()),
        Json::String(name) => Some(term.enumeration()?.members().iter().position(|member| member == name)? as i64 + 1),
        _ => earlier.as_i64(),
    }
}
