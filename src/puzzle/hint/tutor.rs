//! A model compiled with every rule and clue behind a switch.

use crate::compile::{Job, Plan};
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::{Expr, Model, Premise};
use crate::puzzle::oracle::subject_of;

/// A rule or a clue, which can be switched on.
pub(super) struct Reason {
    pub premise: Premise,
    pub atoms: Vec<Atom>,
    pub variables: Vec<usize>,
}

pub(super) struct Tutor<'a> {
    pub model: &'a Model,
    pub plan: Plan,
    /// The first `switchable` are rules and indirect clues. The rest place a value, and are always on.
    pub reasons: Vec<Reason>,
    pub switchable: usize,
    pub limits: &'a Limits,
}

impl<'a> Tutor<'a> {
    pub fn new(model: &'a Model, limits: &'a Limits) -> Result<Tutor<'a>> {
        let (rules, switched): (Vec<usize>, Vec<Vec<Expr>>) =
            model.conditions_by_rule().into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()).unzip();
        let mut clues: Vec<usize> =
            model.supplied_clues().filter(|&clue| model.clues[clue].value.code().is_some()).collect();
        let is_placement = |clue: usize| model.clues[clue].placement().is_some();
        clues.sort_by_key(|&clue| is_placement(clue));
        let subjects: Vec<Expr> = clues.iter().map(|&clue| subject_of(model, clue)).collect();
        let scopes: Vec<Vec<usize>> = switched
            .iter()
            .map(|parts| Expr::all(parts).variables())
            .chain(subjects.iter().map(Expr::variables))
            .collect();
        let plan = Job { switched, subjects, dense: false, ..Job::new(model, Vec::new()) }.compile(limits)?;
        let of_clues = clues.iter().zip(&plan.subjects).map(|(&clue, &subject)| {
            let mut atoms = Vec::new();
            plan.assume(subject, model.clues[clue].value.code().unwrap_or(0), &mut atoms);
            (Premise::Clue(clue), atoms)
        });
        let of_rules = rules.iter().zip(&plan.switches).map(|(&rule, &switch)| (Premise::Rule(rule), vec![switch]));
        let reasons = of_rules
            .chain(of_clues)
            .zip(scopes)
            .map(|((premise, atoms), variables)| Reason { premise, atoms, variables })
            .collect();
        let switchable = rules.len() + clues.iter().filter(|&&clue| !is_placement(clue)).count();
        Ok(Tutor { model, plan, reasons, switchable, limits })
    }
}
