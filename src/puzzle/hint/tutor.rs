//! A model compiled with every rule and clue behind a switch.

use std::any::Any;
use std::ops::Range;

use crate::compile::{Job, Plan, as_diagrams};
use crate::constraints::AllDifferent;
use crate::diagnostic::Result;
use crate::engine::{Atom, Limits};
use crate::model::{Expr, Kind, Model, Phrasing, Premise};

/// A rule is global if it has over half of the variables and more than a few, or more than can be kept in view.
const FEW_VARIABLES: usize = 12;
const MOST_IN_VIEW: usize = 32;

/// A rule or a clue, which can be switched on.
pub(super) struct Reason {
    pub premise: Premise,
    pub conditions: Vec<Expr>,
    pub variables: Vec<usize>,
    /// The all-different that its variables lie in. A reader of a cage's sum has that in mind too.
    pub companion: Option<Premise>,
    /// The clue without which it does not hold: itself, or the one that a lemma is about.
    pub clue: Option<usize>,
    pub is_lemma: bool,
    /// It is about so much of the board that nobody takes it in at once.
    pub is_global: bool,
    pub switch: Atom,
}

impl Reason {
    fn new(model: &Model, premise: Premise, conditions: Vec<Expr>) -> Reason {
        let phrasing = model.wording.premises.get(&premise);
        let clue = match premise {
            Premise::Clue(clue) => Some(clue),
            Premise::Rule(_) => phrasing.and_then(|phrasing| clue_at(model, phrasing.about?)),
        };
        let (variables, is_lemma) = (Expr::all(&conditions).variables(), phrasing.is_some_and(|own| own.is_lemma));
        let is_global = !is_lemma && variables.len() > (model.variable_count() / 2).clamp(FEW_VARIABLES, MOST_IN_VIEW);
        Reason { premise, conditions, variables, companion: None, clue, is_lemma, is_global, switch: Atom::TRUE }
    }

    /// Whether it says just that its variables differ.
    pub fn is_house(&self) -> bool {
        let [only] = &self.conditions[..] else { return false };
        matches!(only.kind(), Kind::Holds(constraint, members)
            if (&**constraint as &dyn Any).is::<AllDifferent>() && members.iter().all(|own| own.as_variable().is_some()))
    }
}

pub(super) struct Tutor {
    /// The puzzle's twin for hints. It numbers its clues and visible variables as the puzzle does.
    pub model: Model,
    pub plan: Plan,
    /// The first `switchable` are rules and indirect clues, those on few variables first. The rest place
    /// a value or go without saying, and are always on.
    pub reasons: Vec<Reason>,
    pub switchable: usize,
    /// The model variable that each engine variable stands for.
    pub owners: Vec<Option<usize>>,
    pub limits: Limits,
}

impl Tutor {
    pub fn new(model: &Model, limits: &Limits) -> Result<Tutor> {
        let model = model.twin_for_hints(limits)?;
        let rules = (0..).map(Premise::Rule).zip(model.conditions_by_rule());
        let clues = model.supplied_clues().map(|clue| (Premise::Clue(clue), model.clues[clue].condition().conjuncts()));
        let reasons = rules.chain(clues).map(|(premise, conditions)| Reason::new(&model, premise, conditions));
        let mut reasons: Vec<Reason> = reasons.filter(|reason| !reason.variables.is_empty()).collect();
        let is_background = |reason: &Reason| match reason.premise {
            Premise::Clue(clue) if model.clues[clue].placement().is_some() => true,
            premise => model.wording.premises.get(&premise).is_some_and(|phrasing| phrasing.is_obvious),
        };
        reasons
            .sort_by_key(|reason| (is_background(reason), reason.is_global, reason.variables.len(), !reason.is_lemma));
        let switchable = reasons.partition_point(|reason| !is_background(reason));
        let switched = strengthened(&model, &mut reasons, limits)?;
        let plan = Job { switched, dense: false, ..Job::new(&model, Vec::new()) }.compile(limits)?;
        reasons.iter_mut().zip(&plan.switches).for_each(|(reason, &switch)| reason.switch = switch);
        let mut owners = vec![None; plan.engine.domains.variable_count()];
        for (variable, view) in plan.views.iter().enumerate().filter(|(_, view)| view.index != 0) {
            owners[view.slot()] = Some(variable);
        }
        Ok(Tutor { model, plan, reasons, switchable, owners, limits: limits.clone() })
    }

    /// The reasons that are always on.
    pub fn background(&self) -> Range<usize> {
        self.switchable..self.reasons.len()
    }

    pub fn visible(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.model.variable_count()).filter(|&variable| self.model.is_visible(variable))
    }

    pub fn phrasing(&self, reason: usize) -> Option<&Phrasing> {
        self.model.wording.premises.get(&self.reasons[reason].premise)
    }

    /// The rules, and then the clues, that these reasons stand for.
    pub fn premises(&self, reasons: &[usize]) -> Vec<Premise> {
        let reasons = reasons.iter().map(|&reason| &self.reasons[reason]);
        let mut premises: Vec<Premise> =
            reasons.flat_map(|own| own.companion.into_iter().chain([own.premise])).collect();
        premises.sort_unstable();
        premises.dedup();
        premises
    }
}

/// The supplied clue that is written at this position of a grid.
fn clue_at(model: &Model, position: (i64, i64)) -> Option<usize> {
    model.supplied_clues().find(|&clue| model.position_of_clue(clue) == Some(position))
}

/// Each reason's conditions, in a form that draws all that a reader would from that reason alone.
fn strengthened(model: &Model, reasons: &mut [Reason], limits: &Limits) -> Result<Vec<Vec<Expr>>> {
    let mut houses_of = vec![Vec::new(); model.variable_count()];
    for house in reasons.iter().filter(|reason| reason.is_house()) {
        house.variables.iter().for_each(|&variable| houses_of[variable].push(house));
    }
    let companion = |reason: &Reason| {
        let covers = |house: &Reason| reason.variables.iter().all(|own| house.variables.binary_search(own).is_ok());
        houses_of[reason.variables[0]].iter().find(|house| covers(house)).map(|house| house.premise)
    };
    let companions: Vec<Option<Premise>> = reasons.iter().map(companion).collect();
    let groups = reasons.iter().zip(&companions).map(|(reason, house)| (&reason.conditions[..], house.is_some()));
    let diagrams = as_diagrams(model, groups, limits)?;
    let conditions = |((reason, companion), diagram): ((&mut Reason, Option<Premise>), Option<Expr>)| {
        reason.companion = diagram.as_ref().and(companion);
        diagram.map_or_else(|| reason.conditions.clone(), |diagram| vec![diagram])
    };
    Ok(reasons.iter_mut().zip(companions).zip(diagrams).map(conditions).collect())
}
