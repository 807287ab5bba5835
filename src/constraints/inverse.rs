//! Two lists that are each other's inverse.

use crate::model::{Expr, Registry, checked_length};

pub(super) fn register(registry: &mut Registry) {
    registry.define("inverse(xs, ys)", "xs[i] == j exactly where ys[j] == i", |arguments| {
        let (forward, backward) = (arguments.list(0)?, arguments.list(1)?);
        checked_length([forward.len(), backward.len(), 8])?;
        let (start, back_start) = (arguments.first_index(0)?, arguments.first_index(1)?);
        let shifted =
            |entries: Vec<Expr>, start: i64| entries.into_iter().map(|entry| entry - start).collect::<Vec<_>>();
        Ok(inverse(&shifted(forward, back_start), &shifted(backward, start)))
    });
}

/// With positions counted from 0.
pub(crate) fn inverse(forward: &[Expr], backward: &[Expr]) -> Expr {
    let length = forward.len() as i64;
    let mut parts = vec![(forward.len() == backward.len()).into(), Expr::all_different(forward)];
    parts.extend(forward.iter().chain(backward).map(|entry| entry.is_in(0..length)));
    for (from, there) in (0i64..).zip(forward) {
        parts.extend((0i64..).zip(backward).map(|(to, back)| there.equals(to).equals(back.equals(from))));
    }
    Expr::all(parts)
}
