//! Runs a program for an editor: on past its errors, within a budget, and keeping what each name meant.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::findings::{Finding, Inspection, Trouble};
use super::scope::Meaning;
use super::state::{Givens, Lowering, Options};
use crate::diagnostic::{Error, Result};
use crate::engine::{Limits, Stopped};
use crate::lang::program::Program;
use crate::lang::syntax::{Statement, StatementKind};
use crate::model::{Model, Registry, Value};

const MOST_FINDINGS: usize = 100;

/// Adds each name's first value to `values`, by the identity of its declaration.
pub(in crate::lang) fn inspect(
    program: &Program,
    registry: &Registry,
    (limits, budget): (&Limits, u64),
    values: &mut FxHashMap<(usize, u32), Value>,
) -> (Model, Vec<Finding>) {
    let options = Options { replacements: FxHashMap::default(), givens: Givens::Keep, generating: false, limits };
    let mut lowering = Lowering::new(program, registry, options);
    lowering.inspection = Some(Inspection { budget, ..Inspection::default() });
    lowering.scopes.first_meanings = Some(FxHashMap::default());
    match lowering.program() {
        Err(error) if error.stopped().is_none() => lowering.findings().add(Trouble::Mistake, error),
        Err(_) => lowering.findings().add(
            Trouble::Unchecked,
            Error::new("checking stopped here, to stay quick").with_help("`csp solve` reads all of the model"),
        ),
        Ok(()) => {}
    }
    for (name, meaning) in lowering.scopes.first_meanings.take().into_iter().flatten() {
        let value = match meaning {
            Meaning::Value(value) | Meaning::Enum(value, _) => value,
            Meaning::Parameter(place) => lowering.model.parameters[place].value.clone(),
            Meaning::Function(..) | Meaning::Postponed(_) | Meaning::Pending(_) => continue,
        };
        values.entry(name).or_insert(value);
    }
    let findings = std::mem::take(&mut lowering.findings().findings);
    (lowering.model, findings)
}

impl<'p> Lowering<'p> {
    fn findings(&mut self) -> &mut Inspection {
        self.inspection.as_mut().expect("this run is an inspection")
    }

    /// Does the work of a statement. An inspection notes its failure, and goes on.
    pub(super) fn recovering(
        &mut self,
        statement: &'p Statement,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(inspection) = &mut self.inspection else { return work(self) };
        if inspection.failed.contains(&std::ptr::from_ref(statement)) {
            return Ok(());
        }
        let outer = inspection.statement.clone();
        if Arc::ptr_eq(&statement.span.source, &self.program.files[self.program.main()].document.source) {
            inspection.statement = Some(statement.span.clone());
        }
        let (blocks, rule) = (self.blocks, self.rule);
        let outcome = self.attempt(|this| work(this).map_err(|error| this.explained(error.at(&statement.span))));
        for warning in std::mem::take(&mut self.model.warnings) {
            self.findings().add(Trouble::Warning, warning);
        }
        match outcome {
            Err(error) if error.stopped().is_some() => return Err(error),
            Err(error) => {
                (self.blocks, self.rule) = (blocks, rule);
                let trouble = self.trouble_with(statement);
                self.findings().add(trouble, error);
                self.findings().failed.insert(statement);
                // Past a limit, every later statement would fail in the same way.
                if self.check_limits().is_err() || self.findings().findings.len() >= MOST_FINDINGS {
                    return Err(Stopped::Limit.into());
                }
            }
            Ok(()) => {}
        }
        self.findings().statement = outer;
        Ok(())
    }

    fn trouble_with(&self, statement: &Statement) -> Trouble {
        match &statement.kind {
            // The value may well come from the command line.
            StatementKind::Param(param)
                if self.blocks == 0
                    && param.default.is_none()
                    && !self.options.replacements.contains_key(&param.name.span.identity()) =>
            {
                Trouble::Unchecked
            }
            _ if self.met_unknown_name => Trouble::UnknownName,
            _ => Trouble::Mistake,
        }
    }
}
