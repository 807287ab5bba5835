//! Values with their variables replaced by those of a solution.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::lang::syntax::Expression;
use crate::model::{Array, Evaluator, Value};

pub(super) struct Observer<'a> {
    solution: Cow<'a, [i64]>,
    evaluator: Evaluator,
    /// By address, which holding the array keeps from being used again. A loop reads an array many times.
    arrays: FxHashMap<*const Array, (Arc<Array>, Value)>,
    /// The postponed tables that have been worked out from this solution, by their entries.
    pub tables: FxHashMap<*const Expression, Value>,
}

impl<'a> Observer<'a> {
    pub fn new(solution: Cow<'a, [i64]>) -> Observer<'a> {
        Observer {
            solution,
            evaluator: Evaluator::default(),
            arrays: FxHashMap::default(),
            tables: FxHashMap::default(),
        }
    }

    /// What is undefined becomes `blank`.
    pub fn constant(&mut self, value: &Value) -> Result<Value> {
        if value.is_constant() {
            return Ok(value.clone());
        }
        let array = if let Value::Array(array) | Value::Tuple(array) = value { Some(array) } else { None };
        if let Some((_, known)) = array.and_then(|array| self.arrays.get(&Arc::as_ptr(array))) {
            return Ok(known.clone());
        }
        let constant = value.map_entries(&mut |entry| {
            let Value::Term(term, _) = entry else { return Ok(entry.clone()) };
            Ok(self.evaluator.value(term, &self.solution).map_or(Value::Blank, |number| entry.with_number(number)))
        })?;
        self.arrays.extend(array.map(|array| (Arc::as_ptr(array), (Arc::clone(array), constant.clone()))));
        Ok(constant)
    }
}
