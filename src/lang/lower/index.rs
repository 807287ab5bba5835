//! Indexing and slicing, with constants or variables, and the fields of records.

use std::sync::Arc;

use crate::diagnostic::{Error, Result, Span, text};
use crate::model::{Array, Axis, Enumeration, Expr, Value, ValueSet, checked_length, common_enumeration};

/// An index and where it is written; `None` for `..`.
pub(super) type Subscript<'a> = Option<(Value, &'a Span)>;

/// What a subscript takes from one axis.
enum Pick {
    One(usize),
    Several(Vec<usize>),
    All,
    /// A position from 0 that depends on variables.
    Variable(Expr),
}

pub(super) fn index(whole: &Value, name: &Span, subscripts: &[Subscript<'_>]) -> Result<Value> {
    if let Some(entry) = plain_entry(whole, subscripts) {
        return Ok(entry.clone());
    }
    if let Some(entry) = by_key(whole, name, subscripts) {
        return entry;
    }
    match subscripts {
        [Some((Value::Tuple(position), span))] => {
            let parts: Vec<_> = position.items.iter().map(|part| Some((part.clone(), *span))).collect();
            index_axes(whole, name, &parts)
        }
        [Some((Value::Array(positions), span))] if is_list_of_positions(whole, positions) => {
            let mut entries = Vec::with_capacity(positions.items.len());
            for position in &positions.items {
                entries.push(index(whole, name, &[Some((position.clone(), *span))])?);
            }
            Value::list(entries).within_limits()
        }
        _ => index_axes(whole, name, subscripts),
    }
}

/// The usual case, which must be quick: a constant inside each axis of an array.
fn plain_entry<'a>(whole: &'a Value, subscripts: &[Subscript<'_>]) -> Option<&'a Value> {
    let Value::Array(array) = whole else { return None };
    let place = match subscripts {
        [Some((Value::Tuple(position), _))] => array.place(position.items.iter()),
        [Some((index, _))] => array.place([index].into_iter()),
        [Some((row, _)), Some((column, _))] => array.place([row, column].into_iter()),
        _ => None,
    };
    array.items.get(place?)
}

/// A record's field by its name, or an entry of a list whose keys are tuples.
fn by_key(whole: &Value, name: &Span, subscripts: &[Subscript<'_>]) -> Option<Result<Value>> {
    let (array, axis) = match (whole, subscripts) {
        (Value::Record(_), [Some((key, span))]) if key.is_constant() => {
            return Some(named_field(whole, &key.label(), span));
        }
        (Value::Array(array), _) if array.axes.len() == 1 => (array, &array.axes[0]),
        _ => return None,
    };
    let Value::Tuple(_) = axis.keys()?.first()? else { return None };
    let key = match subscripts {
        [Some((key @ Value::Tuple(_), _))] => key.clone(),
        [_] => return None,
        _ => Value::tuple(subscripts.iter().map(|part| Some(part.as_ref()?.0.clone())).collect::<Option<_>>()?),
    };
    Some(position(axis, &key, name).map(|position| array.items[position].clone()))
}

/// A field of a record, or that column of a table.
pub(super) fn field(whole: &Value, name: &Span) -> Result<Value> {
    named_field(whole, name.text(), name)
}

fn named_field(whole: &Value, name: &str, span: &Span) -> Result<Value> {
    match whole {
        Value::Record(record) => record.get(name).cloned().ok_or_else(|| {
            let help = text::suggestion(name, record.names.iter().map(String::as_str))
                .unwrap_or_else(|| format!("its fields are {}", text::abridged(&text::listed(&record.names), 200)));
            Error::new(format!("this record has no field `{name}`")).at(span).with_help(help)
        }),
        Value::Array(table) => {
            let column = table.items.iter().map(|record| named_field(record, name, span)).collect::<Result<_>>()?;
            Ok(Array::new(table.axes.clone(), column).into())
        }
        _ => Err(whole.mismatch(&format!("a record with the field `{name}`")).at(span)),
    }
}

fn is_list_of_positions(whole: &Value, list: &Array) -> bool {
    list.items.first().map_or(whole.is_collection(), |first| matches!(first, Value::Tuple(_)))
}

fn index_axes(whole: &Value, name: &Span, subscripts: &[Subscript<'_>]) -> Result<Value> {
    let mut array = match whole {
        Value::Tuple(tuple) => Value::list(tuple.items.iter().cloned()).array()?,
        _ if whole.is_collection() => whole.array()?,
        _ => return Err(Error::new(format!("`{}` is {}, which has no entries", name.summary(), whole.description()))),
    };
    let is_constant_index = |subscript: &Subscript<'_>| {
        subscript.as_ref().is_some_and(|(index, _)| index.is_constant() && !index.is_collection())
    };
    while array.axes.len() < subscripts.len() && array.items.first().is_some_and(Value::is_collection) {
        let (outer, inner) = subscripts.split_at(array.axes.len());
        if outer.iter().all(is_constant_index) {
            return index_axes(&index_axes(&Value::Array(array), name, outer)?, name, inner);
        }
        array = Arc::new(
            array.unnested().ok_or_else(|| Error::new(format!("the rows of `{}` differ in length", name.summary())))?,
        );
    }
    if array.axes.len() != subscripts.len() {
        let help = (subscripts.len() == 1).then(|| format!("a whole row is `{}[r, ..]`", name.summary()));
        let dimensions = text::counted(array.axes.len(), "dimension");
        return Err(
            Error::new(format!("`{}` has {dimensions}, not {}", name.summary(), subscripts.len())).with_any_help(help)
        );
    }
    let picks = array.axes.iter().zip(subscripts).map(|(axis, subscript)| match subscript {
        None => Ok(Pick::All),
        Some((index, span)) => pick(axis, index, name).map_err(|error| error.at(span)),
    });
    if subscripts.iter().all(is_constant_index) {
        let mut place = 0;
        for (axis, pick) in array.axes.iter().zip(picks) {
            place = place * axis.length + if let Pick::One(position) = pick? { position } else { 0 };
        }
        return Ok(array.items[place].clone());
    }
    gather(&array, &picks.collect::<Result<Vec<_>>>()?)
}

fn pick(axis: &Axis, index: &Value, name: &Span) -> Result<Pick> {
    match (index, axis.keys()) {
        (Value::Term(term, enumeration), Some(keys)) if enumeration.is_some() || !axis.has_text_keys() => {
            keyed_position(term, enumeration.as_ref(), keys).map(Pick::Variable)
        }
        (Value::Term(term, _), keys) => {
            if keys.is_none() {
                check_kind(axis, index)?;
            }
            Ok(Pick::Variable((term - axis.start).only_if([term.is_in(axis.start..=axis.last())])))
        }
        _ if index.is_collection() => index
            .array()?
            .items
            .iter()
            .map(|index| position(axis, index, name))
            .collect::<Result<_>>()
            .map(Pick::Several),
        _ => position(axis, index, name).map(Pick::One),
    }
}

fn check_kind(axis: &Axis, index: &Value) -> Result<()> {
    match &axis.enumeration {
        wanted if wanted.as_ref() == index.enumeration() => Ok(()),
        Some(enumeration) => Err(index.mismatch(&format!("a value of {}", enumeration.name()))),
        None => Err(index.mismatch("a number")),
    }
}

fn position(axis: &Axis, index: &Value, name: &Span) -> Result<usize> {
    if let Some(position) = axis.find(index) {
        return Ok(position);
    }
    let help = match (&axis.enumeration, index) {
        (Some(enumeration), Value::Text(text)) => enumeration.suggestion(text),
        _ if axis.keys().is_some() && index.is_constant() => None,
        _ => check_kind(axis, index).and_then(|()| index.constant_code()).map(|_| None)?,
    };
    let message = format!("`{}` runs over {axis}, but the index is {}", name.summary(), index.brief());
    Err(Error::new(message).with_any_help(help))
}

/// The position of the key that a variable equals: by value for numbers, and by name for an enum.
fn keyed_position(term: &Expr, enumeration: Option<&Enumeration>, keys: &[Value]) -> Result<Expr> {
    let code = |key: &Value| match enumeration {
        Some(enumeration) => Ok(enumeration.member(key).ok().and_then(|member| member.code())),
        None => key
            .integer()
            .map(Some)
            .map_err(|_| Error::new(format!("a number cannot stand for the index {}", key.brief()))),
    };
    let codes = keys.iter().map(code).collect::<Result<Vec<_>>>()?;
    if let [Some(first), .., Some(last)] = codes[..]
        && codes.windows(2).all(|pair| pair[0].is_some() && pair[1] == pair[0].and_then(|code| code.checked_add(1)))
    {
        return Ok((term - first).only_if([term.is_in(first..=last)]));
    }
    let steps = (0..).zip(&codes).filter_map(|(position, code)| Some((position, term.equals((*code)?))));
    let inside = term.is_in(codes.iter().flatten().copied().collect::<ValueSet>());
    Ok(Expr::weighted_sum(steps).only_if([inside]))
}

/// The entries that the picks name: an array over the sliced axes, chosen along the variable ones.
fn gather(array: &Array, picks: &[Pick]) -> Result<Value> {
    let (mut starts, mut offsets, mut axes) = (vec![0], vec![0], Vec::new());
    let mut choice: Option<Expr> = None;
    let spread = |places: &[usize], length: usize, positions: &[usize]| -> Result<Vec<usize>> {
        checked_length([places.len(), positions.len()])?;
        Ok(places.iter().flat_map(|place| positions.iter().map(move |position| place * length + position)).collect())
    };
    for (axis, pick) in array.axes.iter().zip(picks) {
        let (fixed, varying) = match pick {
            Pick::One(position) => (vec![*position], vec![0]),
            Pick::Several(positions) => {
                axes.push(Axis::from_one(positions.len()));
                (positions.clone(), vec![0])
            }
            Pick::All => {
                axes.push(if axis.keys().is_some() { axis.clone() } else { Axis::from_one(axis.length) });
                ((0..axis.length).collect(), vec![0])
            }
            Pick::Variable(position) => {
                choice = Some(choice.map_or(position.clone(), |outer| outer * axis.length as i64 + position));
                (vec![0], (0..axis.length).collect())
            }
        };
        (starts, offsets) = (spread(&starts, axis.length, &fixed)?, spread(&offsets, axis.length, &varying)?);
    }
    checked_length([starts.len(), offsets.len()])?;
    let entry = |start: usize| match &choice {
        None => Ok(array.items[start].clone()),
        Some(choice) => {
            select(choice, &offsets.iter().map(|offset| array.items[start + offset].clone()).collect::<Vec<_>>())
        }
    };
    let mut items = starts.into_iter().map(entry).collect::<Result<Vec<_>>>()?;
    if axes.is_empty() { Ok(items.remove(0)) } else { Value::from(Array::new(axes, items)).within_limits() }
}

/// The option at a position that depends on variables. A blank option is undefined, and options of
/// one shape are chosen entry by entry.
pub(super) fn select(position: &Expr, options: &[Value]) -> Result<Value> {
    if let Some(Value::Tuple(first) | Value::Array(first)) = options.first() {
        let entry = |option: &Value, place: usize| match option {
            Value::Tuple(other) | Value::Array(other)
                if other.lengths() == first.lengths() && other.items.len() == first.items.len() =>
            {
                Ok(other.items[place].clone())
            }
            _ => Err(Error::new("a variable can choose only between lists of one shape")),
        };
        let column =
            |place| select(position, &options.iter().map(|option| entry(option, place)).collect::<Result<Vec<_>>>()?);
        let items = (0..first.items.len()).map(column).collect::<Result<_>>()?;
        return Ok(if first.axes.is_empty() {
            Value::tuple(items)
        } else {
            Array::new(first.axes.clone(), items).into()
        });
    }
    let term = |option: &Value| match option {
        Value::Blank => Ok(Expr::undefined()),
        _ => option.scalar().map_err(|_| {
            Error::new(format!("a variable cannot choose {}", option.description()))
                .with_help("make the texts an enum; only inside a `show` can a variable choose text")
        }),
    };
    let terms = options.iter().map(term).collect::<Result<Vec<_>>>()?;
    let chosen = match &terms[..] {
        [otherwise, then] if position.is_boolean() => position.choose(then, otherwise),
        _ => position.element(terms),
    };
    Value::computed(chosen, common_enumeration(options.iter().filter(|option| !option.is_blank()))?, false)
}
