//! `let`, `enum` and `var`.

use super::scope::Meaning;
use super::state::Lowering;
use crate::diagnostic::{Error, Result, text};
use crate::lang::syntax::{Expression, Name, Pattern};
use crate::model::{Axis, Enumeration, Sort, Value, range_length};

impl<'p> Lowering<'p> {
    pub(super) fn let_(
        &mut self,
        pattern: &'p Pattern,
        indices: &'p [(Pattern, Expression)],
        value: &'p Expression,
    ) -> Result<()> {
        if indices.is_empty() {
            let value = self.evaluate(value)?;
            return self.bind(pattern, value);
        }
        let sets = indices
            .iter()
            .map(|(pattern, set)| Ok((pattern, self.evaluate_as(set, axes_of)?)))
            .collect::<Result<Vec<_>>>()?;
        self.table(pattern, &sets, value)
    }

    pub(super) fn bind(&mut self, pattern: &'p Pattern, value: Value) -> Result<()> {
        match (pattern, value) {
            (Pattern::Name(name), value) => self.scopes.declare(name, Meaning::Value(value)),
            (Pattern::Tuple(parts, _), Value::Tuple(whole) | Value::Array(whole))
                if whole.items.len() == parts.len() =>
            {
                parts.iter().zip(&whole.items).try_for_each(|(part, item)| self.bind(part, item.clone()))
            }
            (Pattern::Tuple(parts, _), Value::Record(record)) if record.names.len() == parts.len() => {
                parts.iter().zip(record.fields()).try_for_each(|(part, (_, field))| self.bind(part, field.clone()))
            }
            (Pattern::Tuple(parts, span), value) => {
                Err(Error::new(format!("cannot unpack {} into {}", value.brief(), text::counted(parts.len(), "part")))
                    .at(span))
            }
        }
    }

    pub(super) fn enum_(&mut self, name: &'p Name, members: &'p [Name]) -> Result<()> {
        let names = members.iter().map(|member| member.text().to_owned()).collect();
        let values = self.declare_enum(name, Enumeration::new(name.span.clone(), names))?;
        members.iter().zip(values).try_for_each(|(member, value)| self.scopes.declare(member, Meaning::Value(value)))
    }

    pub(super) fn enum_of(&mut self, name: &'p Name, list: &'p Expression) -> Result<()> {
        let items = self.constant(list)?.array().map_err(|error| error.at(&list.span))?;
        let at_item =
            |place: usize, fault: &str| Error::new(format!("item {} of this list {fault}", place + 1)).at(&list.span);
        if let Some(place) = items.items.iter().position(Value::is_blank) {
            return Err(at_item(place, "is blank, but each value of an enum needs a name"));
        }
        let enumeration = Enumeration::new(name.span.clone(), items.items.iter().map(Value::label).collect());
        if let Some(place) = enumeration.first_repeat() {
            return Err(at_item(place, &format!("repeats {}", items.items[place].brief()))
                .with_help("each value of an enum needs a name of its own; `unique(…)` drops repeats that are meant"));
        }
        self.declare_enum(name, enumeration).map(drop)
    }

    /// The name stands for the list of the values, and as a function finds a value by its name.
    fn declare_enum(&mut self, name: &'p Name, enumeration: Enumeration) -> Result<Vec<Value>> {
        let numbers = 1..=enumeration.members().len() as i64;
        let values: Vec<Value> = numbers.map(|number| Value::Member(enumeration.clone(), number)).collect();
        self.scopes.declare(name, Meaning::Enum(Value::list(values.clone()), enumeration))?;
        self.spend(values.len() * 4).and(Ok(values))
    }

    pub(super) fn var(
        &mut self,
        hidden: bool,
        declarators: &'p [(Name, Vec<Expression>)],
        domain: &'p Expression,
    ) -> Result<()> {
        if self.blocks > 0 && !hidden {
            return Err(Error::new("a variable inside a block must be hidden")
                .with_help("write `hidden var`, or declare an array outside the block"));
        }
        let (values, sort) = self.evaluate_as(domain, |domain| {
            let (values, enumeration) = domain.set()?;
            if values.is_empty() {
                let help =
                    matches!(domain, Value::Range(..)).then_some("a range runs from its least value to its greatest");
                return Err(Error::new(format!("the domain {domain} is empty")).with_any_help(help));
            }
            let boolean = matches!(domain, Value::Array(list) if list.items.iter().all(Value::is_condition));
            Ok((values, enumeration.map_or(if boolean { Sort::Boolean } else { Sort::Integer }, Sort::Enumerated)))
        })?;
        for (name, sets) in declarators {
            let axes = sets.iter().map(|set| self.evaluate_as(set, axes_of)).collect::<Result<Vec<_>>>()?.concat();
            self.model
                .make_room(&axes)
                .map_err(|error| error.at(&sets.last().map_or(name.span.clone(), |last| name.span.to(&last.span))))?;
            let value = self.model.declare(name.text(), axes, values.clone(), &sort, hidden).value.clone();
            self.model.validate().map_err(|error| error.at(&domain.span))?;
            self.spend(value.weight().saturating_mul(values.ranges().len()))?;
            self.scopes.declare(name, Meaning::Value(value))?;
        }
        Ok(())
    }
}

/// The axes that an index set stands for: one for a range, an enum or a list, two for `cells(g)`.
fn axes_of(set: &Value) -> Result<Vec<Axis>> {
    let refusal = || set.mismatch("a range, an enum, a list of constants or `cells(…)` as an index set");
    let array = match *set {
        Value::Range(start, end) => {
            return Ok(vec![Axis { start, length: range_length(start, end), enumeration: None }]);
        }
        Value::Array(ref array) if set.is_constant() => array,
        _ => return Err(refusal()),
    };
    let (Some(first), [_]) = (array.items.first(), &array.axes[..]) else {
        let is_own_position = |(place, item): (usize, &Value)| match item {
            Value::Tuple(position) => array.place(position.items.iter()) == Some(place),
            _ => false,
        };
        return if array.items.iter().enumerate().all(is_own_position) {
            Ok(array.axes.clone())
        } else {
            Err(refusal())
        };
    };
    let run =
        Axis { start: first.code().unwrap_or(1), length: array.items.len(), enumeration: first.enumeration().cloned() };
    if array.items.iter().enumerate().all(|(place, item)| run.find(item) == Some(place)) {
        return Ok(vec![run]);
    }
    let keyed = Axis::keyed(array.items.clone()).map_err(|place| {
        Error::new(format!("the index {} occurs twice", array.items[place].brief()))
            .with_help("`unique(…)` drops repeats")
    })?;
    Ok(vec![keyed])
}
