//! `param`, `let`, `enum` and `var`.

use super::scope::Meaning;
use super::{Lowering, Replacement, Round};
use crate::diagnostic::{Error, Result, text};
use crate::lang::syntax::{Expression, Name, Pattern};
use crate::model::{
    Array, Axis, Enumeration, Parameter, Sort, Value, checked_length, indices_at, range_length, with_stack,
};

impl<'p> Lowering<'p> {
    pub(super) fn param(&mut self, name: &'p Name, default: &'p Expression) -> Result<()> {
        let identity = name.span.identity();
        let value = match self.options.replacements.get(&identity).cloned() {
            Some(Replacement::Value(value)) => value,
            Some(Replacement::Expression(expression)) => self.constant(expression)?,
            None => self.constant(default)?,
        };
        let parameters = &mut self.model.parameters;
        let place = *self.parameters.entry(identity).or_insert_with(|| {
            parameters.push(Parameter::new(name.span.clone()));
            parameters.len() - 1
        });
        parameters[place].value = value;
        self.scopes.declare(name, Meaning::Parameter(place))
    }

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
        let axes: Vec<Axis> = sets.iter().flat_map(|(_, axes)| axes.clone()).collect();
        let mut items = Vec::with_capacity(checked_length(axes.iter().map(|axis| axis.length))?);
        self.tabulate(&sets, value, &mut items)?;
        self.bind(pattern, Value::from(Array::new(axes, items)).within_limits()?)
    }

    fn tabulate(
        &mut self,
        sets: &[(&'p Pattern, Vec<Axis>)],
        value: &'p Expression,
        items: &mut Vec<Value>,
    ) -> Result<()> {
        let Some(((pattern, axes), inner)) = sets.split_first() else {
            items.push(self.evaluate(value)?);
            return self.spend(2);
        };
        for place in 0..axes.iter().map(|axis| axis.length).product() {
            let index = if let [axis] = &axes[..] { axis.index(place) } else { Value::tuple(indices_at(axes, place)) };
            self.spend(1)?;
            self.in_round(Round { pattern, value: index, number: place + 1 }, |this| {
                with_stack(|| this.tabulate(inner, value, items))
            })?;
        }
        Ok(())
    }

    pub(super) fn bind(&mut self, pattern: &'p Pattern, value: Value) -> Result<()> {
        match (pattern, value) {
            (Pattern::Name(name), value) => self.scopes.declare(name, Meaning::Value(value)),
            (Pattern::Tuple(parts, _), Value::Tuple(whole) | Value::Array(whole))
                if whole.items.len() == parts.len() =>
            {
                parts.iter().zip(&whole.items).try_for_each(|(part, item)| self.bind(part, item.clone()))
            }
            (Pattern::Tuple(parts, span), value) => {
                Err(Error::new(format!("cannot unpack {} into {}", value.brief(), text::counted(parts.len(), "part")))
                    .at(span))
            }
        }
    }

    pub(super) fn enum_(&mut self, name: &'p Name, members: &'p [Name]) -> Result<()> {
        let enumeration =
            Enumeration::new(name.span.clone(), members.iter().map(|member| member.text().to_owned()).collect());
        let values: Vec<Value> =
            (1..=members.len() as i64).map(|number| Value::Member(enumeration.clone(), number)).collect();
        self.scopes.declare(name, Meaning::Value(Value::list(values.clone())))?;
        members
            .iter()
            .zip(values)
            .try_for_each(|(member, value)| self.scopes.declare(member, Meaning::Value(value)))?;
        self.spend(members.len() * 4)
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

/// The axes that an index set stands for: one for a range or an enum, two for `cells(g)`.
fn axes_of(set: &Value) -> Result<Vec<Axis>> {
    let refusal = || set.mismatch("a range, an enum or `cells(…)` as an index set");
    let array = match *set {
        Value::Range(start, end) => {
            return Ok(vec![Axis { start, length: range_length(start, end), enumeration: None }]);
        }
        Value::Array(ref array) => array,
        _ => return Err(refusal()),
    };
    let axes = match array.items.first() {
        Some(first) if array.axes.len() == 1 => {
            vec![Axis {
                start: first.code().ok_or_else(refusal)?,
                length: array.items.len(),
                enumeration: first.enumeration().cloned(),
            }]
        }
        _ => array.axes.clone(),
    };
    let is_own_index = |(place, item): (usize, &Value)| match &axes[..] {
        [axis] => {
            item.code().and_then(|index| axis.position(index)) == Some(place)
                && item.enumeration() == axis.enumeration.as_ref()
        }
        _ => item.same_constant(&Value::tuple(indices_at(&axes, place))),
    };
    if array.items.iter().enumerate().all(is_own_index) { Ok(axes) } else { Err(refusal()) }
}
