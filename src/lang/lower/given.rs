//! `given`: clues, and the parameters that they come from.

use std::sync::Arc;

use super::index;
use super::scope::Meaning;
use super::state::{Givens, Lowering};
use crate::diagnostic::{Error, Result};
use crate::lang::syntax::{Expression, ExpressionKind};
use crate::model::{Array, Clue, Given, Value};

/// The right side of a `given`, and if it is part of a parameter: which, and the entries' places.
type Reading = (Value, Option<(usize, Value)>);

impl<'p> Lowering<'p> {
    pub(super) fn given(&mut self, left: &'p Expression, right: &'p Expression) -> Result<()> {
        let (subjects, (value, source)) = (entries(&self.evaluate(left)?)?, self.read_clues(right)?);
        let values = entries(&value)?;
        if !value.is_constant() {
            return Err(Error::new("a clue must be constant, but this depends on a variable")
                .at(&right.span)
                .with_help("drop `given` to make it a rule"));
        }
        if let Some((parameter, _)) = source {
            let parameter = &mut self.model.parameters[parameter];
            parameter.given = true;
            if matches!(right.kind, ExpressionKind::Name(_)) && !subjects.axes.is_empty() {
                parameter.given_shape = Some(subjects.lengths());
            }
        }
        if matches!(self.options.givens, Givens::Skip | Givens::Survey) || value.is_blank() && !subjects.axes.is_empty()
        {
            return Ok(());
        }
        if subjects.lengths() != values.lengths() {
            let shape = |array: &Array| if array.axes.is_empty() { "one value".to_owned() } else { array.shape() };
            return Err(Error::new(format!(
                "the clues are {}, but what they are given to is {}",
                shape(&values),
                shape(&subjects)
            ))
            .labelled(&right.span, shape(&values))
            .labelled(&left.span, shape(&subjects))
            .with_help("give clues of that shape, or leave them out with --no-clues"));
        }
        let statement = Arc::new(Given {
            subject: left.span.clone(),
            axes: subjects.axes.clone(),
            loop_values: self.loop_values(),
        });
        let source =
            source.map(|(parameter, places)| entries(&places).map(|places| (parameter, places))).transpose()?;
        for (place, (subject, value)) in subjects.items.iter().zip(&values.items).enumerate() {
            let origin = source
                .as_ref()
                .and_then(|(parameter, places)| Some((*parameter, places.items[place].code()? as usize)));
            let written =
                origin.and_then(|(parameter, place)| self.model.parameters[parameter].value.span_of_entry(place));
            let span = written.or(values.spans.get(place)).unwrap_or(&right.span).clone();
            let place = (!subjects.axes.is_empty()).then_some(place);
            let mut clue = Clue {
                subject: subject.clone(),
                value: Value::Blank,
                origin,
                statement: Arc::clone(&statement),
                place,
                span,
            };
            if self.model.is_unknown_number(&clue, value) {
                self.constrain(subject.scalar()?.is_defined(), &clue.span)?;
            } else {
                clue.value = self.model.admit_clue(&clue, value).map_err(|error| error.at(&clue.span))?;
            }
            self.model.clues.push(clue);
        }
        self.spend(values.items.len() * 4)
    }

    /// Evaluates the right side. A parameter read whole or by index does not count as shaping the rules.
    fn read_clues(&mut self, right: &'p Expression) -> Result<Reading> {
        match &right.kind {
            ExpressionKind::Name(symbol) => {
                if let Some(&Meaning::Parameter(parameter)) = self.scopes.find(*symbol, false) {
                    let value = &self.model.parameters[parameter].value;
                    let places =
                        self.places.entry(parameter).or_insert_with(|| value.refilled(&mut (0..).map(Value::Integer)));
                    return Ok((value.clone(), Some((parameter, places.clone()))));
                }
            }
            ExpressionKind::Index(base, subscripts) => {
                let ((value, source), subscripts) = (self.read_clues(base)?, self.subscripts(subscripts)?);
                let pick =
                    |whole: &Value| index::index(whole, &base.span, &subscripts).map_err(|error| error.at(&right.span));
                return Ok((
                    pick(&value)?,
                    source.map(|(parameter, places)| pick(&places).map(|places| (parameter, places))).transpose()?,
                ));
            }
            _ => {}
        }
        Ok((self.evaluate(right)?, None))
    }
}

/// The entries of an array or tuple; anything else is one entry with no axis.
fn entries(value: &Value) -> Result<Arc<Array>> {
    match value {
        Value::Tuple(tuple) => Value::list(tuple.items.iter().cloned()).array(),
        _ if value.is_collection() => value.rectangular(),
        _ => Ok(Arc::new(Array::new(Vec::new(), vec![value.clone()]))),
    }
}
