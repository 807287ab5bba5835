//! Functions of one list.

use crate::diagnostic::Error;
use crate::model::{Expr, Group, Registry, Value};

pub(super) fn register(registry: &mut Registry) {
    registry
        .define("sum(xs...)", "the sum of the entries", |arguments| Ok(Expr::sum(arguments.each(0, Value::number)?)));
    registry.define("count(conditions...)", "how many are true", |arguments| {
        if arguments.count() == 2 && arguments.value(0)?.is_collection() {
            return Err(Error::new("`count` takes conditions, not a list and a value")
                .with_help("write `count(x == value for x in xs)`"));
        }
        Ok(Expr::sum(arguments.conditions(0)?))
    });
    registry.define("all(conditions...)", "every one is true", |arguments| Ok(Expr::all(arguments.conditions(0)?)));
    registry.define("any(conditions...)", "at least one is true", |arguments| Ok(Expr::any(arguments.conditions(0)?)));
    registry.define_value("length(xs...)", "how many items a list has, or entries an array", |arguments| {
        let length = match arguments.value(0)? {
            _ if arguments.has(1) => arguments.count() as i128,
            Value::Range(low, high) => (i128::from(*high) - i128::from(*low) + 1).max(0),
            Value::Tuple(tuple) => tuple.items.len() as i128,
            _ => arguments.read(0, Value::array)?.items.len() as i128,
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
    registry.define_value(
        "indices(xs, axis?)",
        "the indices of a list, or along an array's first or other axis",
        |arguments| {
            let (array, number) = (arguments.entries(0)?, if arguments.has(1) { arguments.integer(1)? } else { 1 });
            let axis = array.axes.iter().zip(1..).find(|(_, own)| *own == number);
            let (axis, _) = axis.ok_or_else(|| Error::new(format!("this has no axis {number}")).in_argument(0))?;
            Ok(Value::list((0..axis.length).map(|position| axis.key(position))))
        },
    );
    registry.group = Group::Global;
    registry.define(
        "from_digits(digits...)",
        "the number with these decimal digits, most significant first",
        |arguments| {
            Ok(arguments.each(0, Value::number)?.into_iter().fold(Expr::from(0), |number, digit| number * 10 + digit))
        },
    );
}
