//! Why a puzzle has no solution: a minimal set of clues and rules that cannot hold together.
//!
//! Each subset is compiled afresh, so nothing that other rules imply can leak into its verdict.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::compile::{Job, Plan};
use crate::diagnostic::{Result, Span};
use crate::engine::Limits;
use crate::model::{Expr, Model};
use crate::search::{Auto, Learner, Searcher, Settings, Step, minimal_conflict};

/// Rules are tried one at a time, for a plain contradiction, only if there are this few.
const MOST_TRIED_ALONE: usize = 5000;
/// The work that the trials of rules get together, and how often they get that of the longest refutation on top.
const BUDGET: u64 = 250_000_000;
const REFUTATIONS: u64 = 4;
/// One trial may take this share of what is left, so that a hard one cannot starve the rest.
const LARGEST_SHARE: u64 = 8;
/// The work of the first turn in a trial. Each later one is twice as long.
const FIRST_TURN: u64 = 100_000;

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
    /// The work done in bounded trials, and the most that one took to refute.
    spent: Cell<u64>,
    longest_refutation: Cell<u64>,
    has_given_up: Cell<bool>,
}

/// The model must have no solution.
pub(crate) fn find_conflict(model: &Model, limits: &Limits) -> Result<Conflict> {
    let clues = model
        .clues
        .iter()
        .map(|clue| if clue.is_supplied() { clue.condition().conjuncts() } else { Vec::new() })
        .collect();
    let (rules, (spent, longest_refutation, has_given_up)) = (model.conditions_by_rule(), Default::default());
    let blamer = Blamer { model, rules, clues, limits, spent, longest_refutation, has_given_up };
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
    Ok(Conflict { clues, rules, suspects, is_minimal: !blamer.has_given_up.get() })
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
        if effort == Effort::Search {
            return Ok(search.advance(u64::MAX)? == Step::Exhausted);
        }
        self.refutes_in_time(&plan, &mut search)
    }

    /// A trial near a shortage is just short or just enough. Linear programming sees either at once,
    /// where search may not, so the two take turns.
    fn refutes_in_time(&self, plan: &Plan, search: &mut Auto<'_>) -> Result<bool> {
        let left = (BUDGET + REFUTATIONS * self.longest_refutation.get()).saturating_sub(self.spent.get());
        let (mut relaxed, mut turn, mut work) = (None, FIRST_TURN, 0);
        let mut take_turn = |searcher: &mut dyn Searcher, length: u64| {
            let before = searcher.work();
            let step = searcher.advance(before + length);
            work += searcher.work() - before;
            step
        };
        let mut step = take_turn(search, turn)?;
        while step == Step::Paused && turn * 4 <= left / LARGEST_SHARE {
            if !plan.relaxation.is_empty() {
                let learner = || Learner::new(plan, &Settings { limits: self.limits.clone(), ..Settings::default() });
                step = take_turn(relaxed.get_or_insert_with(|| learner().with_linear_programming()), turn * 2)?;
            }
            turn *= 2;
            if step == Step::Paused {
                step = take_turn(search, turn)?;
            }
        }
        self.spent.update(|spent| spent + work);
        match step {
            Step::Exhausted => self.longest_refutation.update(|longest| longest.max(work)),
            Step::Paused => self.has_given_up.set(true),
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
