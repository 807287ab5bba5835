//! Constraints between each entry of a list and the next.

use crate::model::{Expr, Registry};

pub(super) fn register(registry: &mut Registry) {
    let mut chain = |name: &str, summary: &str, relate: fn(&Expr, Expr) -> Expr| {
        registry.define(&format!("{name}(xs...)"), summary, move |arguments| {
            let entries = arguments.list(0)?;
            let links = entries.windows(2).map(|pair| relate(&pair[0], pair[1].clone()));
            Ok(Expr::all(links.chain(entries.first().map(Expr::is_defined))))
        });
    };
    chain("all_equal", "every entry has the same value", Expr::equals);
    chain("increasing", "no entry is less than the one before", Expr::at_most);
    chain("strictly_increasing", "each entry is greater than the one before", Expr::less_than);
}
