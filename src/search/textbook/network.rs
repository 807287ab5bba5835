//! The bookkeeping of a textbook search: the values placed and left, the count of checks, and the trace.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::problem::Problem;
use crate::compile::Job;
use crate::engine::{Limits, Stopped};
use crate::model::{Evaluator, Expr, Model, ValueSet};
use crate::search::candidates::Candidates;
use crate::search::method::Search;
use crate::search::searcher::{Settings, Statistics};
use crate::search::trace::{EventKind, Tracer};

/// A variable with more values is *wide*: they are tried, but never filtered.
pub(super) const MOST_FILTERED: u64 = 1 << 16;
/// The most combinations of several other variables' values among which a support is looked for.
const MOST_COMBINATIONS: u64 = 256;

/// A variable, and a constraint on it.
pub(super) type Arc = (usize, usize);

/// Unassigned variables, each with its values.
pub(super) type Partners = Vec<(usize, Vec<i64>)>;

/// Why a search returns before it has tried everything.
pub(super) enum Halt {
    Solution,
    Stopped(Stopped),
}

pub(super) struct Network<'a> {
    pub search: Search,
    pub problem: Problem,
    candidates: Candidates,
    /// Those of unassigned variables mean nothing, and are used in testing.
    pub values: Vec<i64>,
    assigned: Vec<usize>,
    is_assigned: Vec<bool>,
    pub is_wide: Vec<bool>,
    /// By constraint: its unassigned variables, and the dead ends that it has caused.
    unassigned_counts: Vec<u32>,
    pub dead_ends: Vec<u64>,
    /// Whether the search is going over old ground, of which nothing is told or counted.
    pub is_replaying: bool,
    pub statistics: Statistics,
    pub limits: Limits,
    evaluator: Evaluator,
    tracer: Option<Tracer<'a>>,
}

/// Setting up.
impl<'a> Network<'a> {
    pub fn new(
        model: &Model,
        cost: Option<Expr>,
        improvement: Option<Expr>,
        settings: &Settings<'a>,
    ) -> Result<Network<'a>, Stopped> {
        let (problem, count) = (Problem::new(model, cost, improvement, &settings.limits)?, model.variable_count());
        settings.tracer.inspect(|tracer| tracer.start(&problem.order));
        let mut network = Network {
            search: settings.search,
            candidates: Candidates::declared(model),
            values: vec![0; count],
            assigned: Vec::new(),
            is_assigned: vec![false; count],
            is_wide: Vec::new(),
            unassigned_counts: (0..problem.constraint_count()).map(|own| problem.scope(own).len() as u32).collect(),
            dead_ends: vec![0; problem.constraint_count()],
            problem,
            is_replaying: false,
            statistics: Statistics::default(),
            limits: settings.limits.clone(),
            evaluator: Evaluator::default(),
            tracer: settings.tracer,
        };
        network.narrow_wide_domains(model)?;
        network.is_wide = (0..count).map(|variable| network.domain(variable).size() > MOST_FILTERED).collect();
        Ok(network)
    }

    /// Only domains that are too wide to filter get the help of the engine.
    fn narrow_wide_domains(&mut self, model: &Model) -> Result<(), Stopped> {
        let wide: Vec<usize> = (0..self.values.len()).filter(|&own| self.domain(own).size() > MOST_FILTERED).collect();
        if wide.is_empty() {
            return Ok(());
        }
        let plan = Job { dense: false, ..Job::new(model, model.conditions()) }.compile(&self.limits)?;
        for variable in wide {
            let (root, view) = (&plan.engine.domains, plan.views[variable]);
            let bounds = ValueSet::between(root.min(view), root.max(view));
            let kept = if plan.engine.is_refuted() { ValueSet::default() } else { bounds };
            self.keep_only(variable, &kept, "the bounds that all the rules give");
        }
        Ok(())
    }

    /// Narrows a domain before the search.
    pub fn keep_only(&mut self, variable: usize, kept: &ValueSet, why: &str) {
        let (lost, left) = (self.domain(variable).without(kept), self.domain(variable).intersection(kept));
        if let Some(tracer) = self.tracer()
            && !lost.is_empty()
        {
            tracer.removal(0, variable, [&lost, &left], None, why);
        }
        self.candidates.set(0, variable, left);
    }

    /// Node consistency: applies the constraints that have one variable or none. False if one cannot hold.
    pub fn apply_unary_constraints(&mut self) -> Result<bool, Stopped> {
        for constraint in 0..self.problem.constraint_count() {
            let first = self.problem.scope(constraint).next();
            match (self.unassigned_count(constraint), first) {
                (0, _) if !self.holds(constraint) => {
                    self.report_broken(constraint);
                    return Ok(false);
                }
                (1, Some(variable)) if !self.is_wide[variable] => {
                    self.limits.check()?;
                    let lost = self.breaking_values(variable, constraint);
                    self.remove(variable, &lost, constraint);
                    self.problem.retire(variable, constraint);
                    if self.domain(variable).is_empty() {
                        return Ok(false);
                    }
                }
                _ => {}
            }
        }
        Ok((0..self.values.len()).all(|variable| !self.domain(variable).is_empty()))
    }
}

/// Looking.
impl<'a> Network<'a> {
    /// How many variables have values.
    pub fn depth(&self) -> usize {
        self.assigned.len()
    }

    pub fn domain(&self, variable: usize) -> &ValueSet {
        self.candidates.of(variable)
    }

    /// The next variable, if all so far were taken in order.
    pub fn next_in_order(&self) -> Option<usize> {
        self.problem.order.get(self.depth()).copied()
    }

    /// The variables that may come next. Hidden ones wait for all the others.
    pub fn unassigned(&self) -> Vec<usize> {
        let (visible, hidden) = self.problem.order.split_at(self.problem.visible);
        let group = if self.depth() < visible.len() { visible } else { hidden };
        group.iter().copied().filter(|&variable| !self.is_assigned[variable]).collect()
    }

    pub fn unassigned_count(&self, constraint: usize) -> u32 {
        self.unassigned_counts[constraint]
    }

    /// The constraints on an unassigned variable that have another.
    pub fn shared_by(&self, variable: usize) -> impl Iterator<Item = usize> + '_ {
        self.problem.constraints_on(variable).filter(|&constraint| self.unassigned_count(constraint) > 1)
    }

    /// The constraints whose last variable this was, except those that have filtered its values already.
    pub fn completed_by(&self, variable: usize) -> Vec<usize> {
        if self.search != Search::Backtrack && !self.is_wide[variable] {
            return Vec::new();
        }
        self.problem.constraints_on(variable).filter(|&constraint| self.unassigned_count(constraint) == 0).collect()
    }

    /// The arcs of the constraints on this variable that have one variable left.
    pub fn left_with_one_by(&self, variable: usize) -> Vec<Arc> {
        let constraints = self.problem.constraints_on(variable).filter(|&own| self.unassigned_count(own) == 1);
        constraints.flat_map(|constraint| self.arcs_of(constraint)).collect()
    }

    /// The arcs of the other variables that look to this one for support.
    pub fn arcs_towards(&self, variable: usize) -> Vec<Arc> {
        let arcs = self.problem.constraints_on(variable).flat_map(|constraint| self.arcs_of(constraint));
        arcs.filter(|&(other, _)| other != variable).collect()
    }

    pub fn all_arcs(&self) -> Vec<Arc> {
        let constraints = (0..self.problem.constraint_count()).filter(|&own| self.unassigned_count(own) > 1);
        constraints.flat_map(|constraint| self.arcs_of(constraint)).collect()
    }

    fn arcs_of(&self, constraint: usize) -> impl Iterator<Item = Arc> + '_ {
        let open = self.problem.scope(constraint).filter(|&own| !self.is_assigned[own] && !self.is_wide[own]);
        open.map(move |variable| (variable, constraint))
    }

    /// A constraint's other unassigned variables, unless their values make too many combinations.
    pub fn partners(&self, variable: usize, constraint: usize) -> Option<Partners> {
        let others = || self.problem.scope(constraint).filter(|&own| own != variable && !self.is_assigned[own]);
        let most = if others().nth(1).is_some() { MOST_COMBINATIONS } else { MOST_FILTERED };
        let combine =
            |product: u64, own| Some(product.saturating_mul(self.domain(own).size())).filter(|&all| all <= most);
        others().try_fold(1, combine)?;
        Some(others().map(|own| (own, self.domain(own).values().collect())).collect())
    }

    pub fn cost(&self) -> i64 {
        self.problem.cost.as_ref().map_or(0, |cost| Evaluator::default().total(cost, &self.values))
    }

    pub fn tracer(&self) -> Option<Tracer<'a>> {
        if self.is_replaying { None } else { self.tracer }
    }

    pub fn check_limits(&self) -> ControlFlow<Halt> {
        self.limits.check().map_or_else(|stopped| ControlFlow::Break(Halt::Stopped(stopped)), ControlFlow::Continue)
    }
}

/// Testing.
impl Network<'_> {
    /// One *constraint check*: whether the values of a constraint's variables meet it.
    #[inline]
    pub fn holds(&mut self, constraint: usize) -> bool {
        self.statistics.checks += u64::from(!self.is_replaying);
        self.meets(constraint)
    }

    /// The same, for what has been counted already.
    #[inline]
    pub fn meets(&mut self, constraint: usize) -> bool {
        self.problem.parts(constraint).iter().all(|part| part.holds(&self.values, &mut self.evaluator))
    }

    /// Whether a constraint would hold if its last variable had this value.
    pub fn allows(&mut self, constraint: usize, variable: usize, value: i64) -> bool {
        self.values[variable] = value;
        self.holds(constraint)
    }

    /// The values of a constraint's last variable that would break it.
    pub fn breaking_values(&mut self, variable: usize, constraint: usize) -> ValueSet {
        let domain = self.domain(variable).clone();
        domain.values().filter(|&value| !self.allows(constraint, variable, value)).collect()
    }

    /// How many values of a variable break no constraint with the assigned ones.
    pub fn count_legal_values(&mut self, variable: usize) -> u64 {
        let domain = self.domain(variable).clone();
        if self.is_wide[variable] {
            return domain.size();
        }
        let last: Vec<usize> =
            self.problem.constraints_on(variable).filter(|&own| self.unassigned_count(own) == 1).collect();
        let is_legal = |&value: &i64| last.iter().all(|&own| self.allows(own, variable, value));
        domain.values().filter(is_legal).count() as u64
    }

    /// Whether the partners have values with which this one meets the constraint. At a limit, a value that has
    /// partners is left in, and the search stops at its next step.
    pub fn has_support(&mut self, variable: usize, value: i64, constraint: usize, partners: &Partners) -> bool {
        self.values[variable] = value;
        !partners.is_empty() && self.limits.reached()
            || self.any_combination(partners, |network| network.holds(constraint))
    }

    fn any_combination(&mut self, partners: &Partners, mut test: impl FnMut(&mut Self) -> bool) -> bool {
        (0..partners.iter().map(|(_, values)| values.len()).product()).any(|mut rest: usize| {
            for (variable, values) in partners.iter().rev() {
                self.values[*variable] = values[rest % values.len()];
                rest /= values.len();
            }
            test(self)
        })
    }

    /// The place among a constraint's parts of the first that the values break.
    fn first_broken(&mut self, constraint: usize) -> Option<usize> {
        self.problem.parts(constraint).iter().position(|part| !part.holds(&self.values, &mut self.evaluator))
    }
}

/// Changing.
impl Network<'_> {
    pub fn assign(&mut self, variable: usize, value: i64) {
        let only = ValueSet::only(value);
        self.tracer().inspect(|tracer| tracer.tell(tracer.choice(EventKind::Try, self.depth(), variable, &only)));
        self.statistics.nodes += u64::from(!self.is_replaying);
        self.assigned.push(variable);
        self.candidates.set(self.depth(), variable, only);
        (self.values[variable], self.is_assigned[variable]) = (value, true);
        self.problem.constraints_on(variable).for_each(|constraint| self.unassigned_counts[constraint] -= 1);
    }

    /// Takes back the latest assignment, and puts back the values that were removed since.
    pub fn unassign(&mut self) {
        let Some(variable) = self.assigned.pop() else { return };
        self.candidates.undo_to(self.depth());
        self.is_assigned[variable] = false;
        self.problem.constraints_on(variable).for_each(|constraint| self.unassigned_counts[constraint] += 1);
    }

    /// Takes away values that `constraint` rules out.
    pub fn remove(&mut self, variable: usize, lost: &ValueSet, constraint: usize) {
        if lost.is_empty() {
            return;
        }
        if let Some(tracer) = self.tracer() {
            self.tell_removal(tracer, variable, lost, constraint);
        }
        let left = self.domain(variable).without(lost);
        if left.is_empty() {
            self.count_dead_end(constraint);
        }
        self.candidates.set(self.depth(), variable, left);
    }

    pub fn report_broken(&mut self, constraint: usize) {
        self.count_dead_end(constraint);
        if let Some(tracer) = self.tracer() {
            let reason = self.first_broken(constraint).map(|part| self.problem.parts(constraint)[part].reason);
            tracer.broken(self.depth(), &tracer.names(reason));
        }
    }

    fn count_dead_end(&mut self, constraint: usize) {
        self.statistics.failures += u64::from(self.depth() > 0);
        self.dead_ends[constraint] += 1;
    }

    /// Values that fall to different rules are told apart.
    fn tell_removal(&mut self, tracer: Tracer<'_>, variable: usize, lost: &ValueSet, constraint: usize) {
        let (partners, mut groups) = (self.partners(variable, constraint).unwrap_or_default(), Vec::new());
        for value in lost.values() {
            let mut parts = BTreeSet::new();
            self.values[variable] = value;
            self.any_combination(&partners, |network| {
                parts.extend(network.first_broken(constraint));
                false
            });
            groups.push((tracer.names(parts.iter().map(|&part| self.problem.parts(constraint)[part].reason)), value));
        }
        let (mut left, partner) = (self.domain(variable).clone(), (partners.len() == 1).then(|| partners[0].0));
        while let Some((rule, _)) = groups.first().cloned() {
            let lost: ValueSet = groups.extract_if(.., |(own, _)| *own == rule).map(|(_, value)| value).collect();
            left = left.without(&lost);
            tracer.removal(self.depth(), variable, [&lost, &left], partner, &rule);
            if left.is_empty() {
                tracer.ran_out(self.depth(), variable, &rule);
            }
        }
    }
}
