//! Why a puzzle has no solution: a minimal set of clues and rules that cannot hold together.
//!
//! Each subset is compiled afresh, so nothing that other rules imply can leak into its verdict.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::compile::Job;
use crate::diagnostic::{Result, Span};
use crate::engine::Limits;
use crate::model::{Expr, Model};
use crate::search::{Auto, Searcher, Settings, Step, minimal_conflict};

/// Rules are tried one at a time, for a plain contradiction, only if there are this few.
const MOST_TRIED_ALONE: usize = 5000;
/// The work that a trial of some rules gets at first. It is halved whenever a trial uses it up, but
/// stays at least `MARGIN` times that of the longest refutation.
const FIRST_PATIENCE: u64 = 200_000_000;
const MARGIN: u64 = 3;

/// By their places in the model.
pub(crate) struct Conflict {
    pub clues: Vec<usize>,
    pub rules: Vec<usize>,
    /// The clues whose removal alone makes the puzzle solvable.
    pub suspects: Vec<usize>,
    /// False if a rule was kept only because it took too long to tell whether it is needed.
    pub is_minimal: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Propagation,
    /// A search that may give up.
    Bounded,
    Search,
}

struct Blamer<'a> {
    model: &'a Model,
    /// The conditions of each rule and of each clue.
    rules: Vec<Vec<Expr>>,
    clues: Vec<Vec<Expr>>,
    limits: &'a Limits,
    patience: Cell<u64>,
    longest_refutation: Cell<u64>,
}

/// The model must have no solution.
pub(crate) fn find_conflict(model: &Model, limits: &Limits) -> Result<Conflict> {
    let clues = model
        .clues
        .iter()
        .map(|clue| if clue.is_supplied() { clue.condition().conjuncts() } else { Vec::new() })
        .collect();
    let (patience, longest_refutation) = (FIRST_PATIENCE.into(), 0.into());
    let blamer = Blamer { model, rules: model.conditions_by_rule(), clues, limits, patience, longest_refutation };
    let all_rules: Vec<usize> = (0..model.rules.len()).filter(|&rule| !blamer.rules[rule].is_empty()).collect();
    let all_clues: Vec<usize> = model.supplied_clues().collect();
    let (likely_rules, likely_clues) =
        blamer.plain_contradiction(&all_rules, &all_clues)?.unwrap_or((all_rules.clone(), all_clues.clone()));
    let clues = shrink(likely_clues, Effort::Search, |clues, effort| blamer.fails(&all_rules, clues, effort))?;
    let candidates = if blamer.fails(&likely_rules, &clues, Effort::Propagation)? {
        likely_rules
    } else if blamer.fails(&all_rules, &clues, Effort::Propagation)? {
        all_rules.clone()
    } else {
        blamer.by_statement(&all_rules, &clues)?
    };
    let rules = shrink(candidates, Effort::Bounded, |rules, effort| blamer.fails(rules, &clues, effort))?;
    // A clue that is not in this conflict leaves it standing.
    let mut suspects = Vec::new();
    for &suspect in &clues {
        let others: Vec<usize> = all_clues.iter().copied().filter(|&clue| clue != suspect).collect();
        if !blamer.fails(&all_rules, &others, Effort::Search)? {
            suspects.push(suspect);
        }
    }
    Ok(Conflict { clues, rules, suspects, is_minimal: blamer.patience.get() == FIRST_PATIENCE })
}

impl Blamer<'_> {
    fn fails(&self, rules: &[usize], clues: &[usize], effort: Effort) -> Result<bool> {
        self.limits.check()?;
        let conditions: Vec<Expr> = rules
            .iter()
            .flat_map(|&rule| &self.rules[rule])
            .chain(clues.iter().flat_map(|&clue| &self.clues[clue]))
            .cloned()
            .collect();
        let mut variables: Vec<usize> = conditions.iter().flat_map(Expr::variables).collect();
        variables.sort_unstable();
        variables.dedup();
        let plan = Job { dense: effort != Effort::Propagation, ..Job::over(self.model, variables, conditions) }
            .compile(self.limits)?;
        if effort == Effort::Propagation || plan.engine.is_refuted() {
            return Ok(plan.engine.is_refuted());
        }
        let mut search = Auto::new(&plan, &Settings::default());
        search.start(&[], self.limits);
        let bounded = self.patience.get().max(MARGIN * self.longest_refutation.get());
        let before = search.work();
        let step = search.advance(if effort == Effort::Bounded { before + bounded } else { u64::MAX })?;
        match step {
            Step::Exhausted => self.longest_refutation.set(self.longest_refutation.get().max(search.work() - before)),
            Step::Paused => self.patience.set(self.patience.get() / 2),
            Step::Solution => {}
        }
        Ok(step == Step::Exhausted)
    }

    /// The rules of a few statements that fail with these clues. A loop makes many rules of one statement,
    /// and without those of the others, each later trial is small.
    fn by_statement(&self, rules: &[usize], clues: &[usize]) -> Result<Vec<usize>> {
        let (mut statements, mut places) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for &rule in rules {
            let place =
                *places.entry(self.model.rules[rule].span.as_ref().map(Span::identity)).or_insert(statements.len());
            statements.resize(statements.len().max(place + 1), Vec::new());
            statements[place].push(rule);
        }
        let rules_of = |chosen: &[usize]| {
            let mut rules: Vec<usize> = chosen.iter().flat_map(|&place| &statements[place]).copied().collect();
            rules.sort_unstable();
            rules
        };
        let fails = |chosen: &[usize], effort| self.fails(&rules_of(chosen), clues, effort);
        Ok(rules_of(&shrink((0..statements.len()).collect(), Effort::Bounded, fails)?))
    }

    /// One rule that the clues on its own variables break, which is the easiest conflict to see.
    fn plain_contradiction(&self, rules: &[usize], clues: &[usize]) -> Result<Option<(Vec<usize>, Vec<usize>)>> {
        let mut clues_on = vec![Vec::new(); self.model.variable_count()];
        clues.iter().for_each(|&clue| {
            self.clues[clue].iter().flat_map(Expr::variables).for_each(|variable| clues_on[variable].push(clue))
        });
        if rules.len() > MOST_TRIED_ALONE || clues.is_empty() {
            return Ok(None);
        }
        for &rule in rules {
            let mut near: Vec<usize> = self.rules[rule]
                .iter()
                .flat_map(Expr::variables)
                .flat_map(|variable| &clues_on[variable])
                .copied()
                .collect();
            near.sort_unstable();
            near.dedup();
            if self.fails(&[rule], &near, Effort::Propagation)? {
                return Ok(Some((vec![rule], near)));
            }
        }
        Ok(None)
    }
}

/// A minimal part of `items` that still fails. What propagation alone refutes is cut down first,
/// which is quick and tends to leave the more direct reason.
fn shrink(mut items: Vec<usize>, last: Effort, fails: impl Fn(&[usize], Effort) -> Result<bool>) -> Result<Vec<usize>> {
    for effort in [Effort::Propagation, last] {
        if effort == last || fails(&items, effort)? {
            items =
                minimal_conflict(items, |subset| fails(subset, effort).map(|fails| fails.then(|| subset.to_vec())))?;
        }
    }
    Ok(items)
}
