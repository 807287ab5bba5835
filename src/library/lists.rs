//! Functions of one list.

use crate::diagnostic::Error;
use crate::model::{Expr, Registry, Value, range_length};

pub(super) fn register(registry: &mut Registry) {
    registry
        .define("sum(xs...)", "the sum of the entries", |arguments| Ok(Expr::sum(arguments.each(0, Value::number)?)));
    registry.define("count(conditions...)", "how many are true", |arguments| Ok(Expr::sum(arguments.conditions(0)?)));
    registry.define("all(conditions...)", "every one is true", |arguments| Ok(Expr::all(arguments.conditions(0)?)));
    registry.define("any(conditions...)", "at least one is true", |arguments| Ok(Expr::any(arguments.conditions(0)?)));
    registry.define_value("length(xs...)", "how many items a list has, or entries an array", |arguments| {
        let length = match arguments.value(0)? {
            _ if arguments.has(1) => arguments.count(),
            Value::Range(low, high) => range_length(*low, *high),
            Value::Tuple(tuple) => tuple.items.len(),
            _ => arguments.read(0, Value::array)?.items.len(),
        };
        i64::try_from(length).map(Value::Integer).map_err(|_| Error::new("this length does not fit in 64 bits"))
    });
    registry.define_value(
        "position(xs, x)",
        "the index of the first item of a constant list that equals x, or 0",
        |arguments| {
            let (list, wanted) = (arguments.read(0, Value::array)?, arguments.value(1)?);
            if !arguments.are_constant() {
                return Err(Error::new("`position` needs constants"));
            }
            Ok(Value::Integer(
                list.items.iter().position(|item| item.same_constant(wanted)).map_or(0, |place| place as i64 + 1),
            ))
        },
    );
    registry.group = "Global";
    registry.define(
        "from_digits(digits...)",
        "the number with these decimal digits, most significant first",
        |arguments| {
            Ok(arguments.each(0, Value::number)?.into_iter().fold(Expr::from(0), |number, digit| number * 10 + digit))
        },
    );
}
