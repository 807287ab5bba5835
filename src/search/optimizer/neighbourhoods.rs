//! Ways to choose the part of a solution that large neighbourhood search may change.
//!
//! Each puts the variables in an order, and frees the first. The others keep their values or, if they
//! are times, only their order (Godard, Laborie and Nuijten, "Randomized large neighborhood search for
//! cumulative scheduling", ICAPS 2005).

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::worker::Incumbent;
use crate::compile::Plan;
use crate::engine::{Atom, Var};

/// At most this many runs of variables, or values, are freed together.
const MOST_CENTRES: usize = 3;
/// A walk takes at most this many variables from one constraint at a time.
const STEP_WIDTH: usize = 6;
/// It gives up after this many steps for each variable that it is to free.
const STEPS_PER_VARIABLE: usize = 60;
/// The work of putting one variable in order.
const ORDERING_WORK: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Nearness {
    Random,
    /// Declared next to one another, as in the rows of an array.
    Declared,
    /// With similar values, as in one bin or one window of time.
    Valued,
    /// Linked by constraints.
    Linked,
    /// Linked to a term of the objective that could be better.
    Costly,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Kind {
    nearness: Nearness,
    keeps_only_order: bool,
}

/// Atoms that are true in the solution.
pub(super) struct Neighbourhood {
    /// The nearest to the freed ones first.
    pub kept: Vec<Atom>,
    pub freed: Vec<Atom>,
}

pub(super) struct Neighbourhoods<'a> {
    plan: &'a Plan,
    /// The variables that make up a solution.
    decisions: Vec<Var>,
    /// The variables between which some order is to be chosen.
    times: Vec<Var>,
    scopes: Vec<Vec<Var>>,
    /// By variable, the scopes that it is in.
    memberships: Vec<Vec<u32>>,
    pub work: u64,
}

impl<'a> Neighbourhoods<'a> {
    pub fn new(plan: &'a Plan) -> Neighbourhoods<'a> {
        let domains = &plan.engine.domains;
        let mut is_cost = vec![false; domains.variable_count()];
        for sum in plan.objective.iter().flat_map(|objective| objective.sums.iter().chain([&objective.variable])) {
            is_cost[sum.slot()] = true;
        }
        let open = |variables: &mut dyn Iterator<Item = Var>| {
            let mut is_listed = is_cost.clone();
            let open =
                variables.map(|variable| Var::plain(variable.index)).filter(|&variable| !domains.is_fixed(variable));
            open.filter(|variable| !std::mem::replace(&mut is_listed[variable.slot()], true)).collect::<Vec<Var>>()
        };
        let advised = open(&mut plan.phases.iter().flat_map(|phase| phase.variables.iter().copied()));
        let choices = [advised, open(&mut plan.visible.iter().copied()), open(&mut plan.hidden.iter().copied())];
        let guarded = plan.precedences.iter().filter(|arc| arc.guard != Atom::TRUE);
        let mut times = open(&mut guarded.flat_map(|arc| [arc.before, arc.after]));
        times.sort_unstable();
        let arcs = plan.precedences.iter().map(|arc| vec![arc.before, arc.after]);
        let scopes: Vec<Vec<Var>> = plan
            .engine
            .scopes()
            .chain(arcs)
            .filter(|scope| scope.iter().all(|member| !is_cost[member.slot()]))
            .collect();
        let mut memberships = vec![Vec::new(); domains.variable_count()];
        for (number, scope) in (0..).zip(&scopes) {
            scope.iter().for_each(|member| memberships[member.slot()].push(number));
        }
        let decisions = choices.into_iter().find(|variables| variables.len() > 1).unwrap_or_default();
        Neighbourhoods { plan, decisions, times, scopes, memberships, work: 0 }
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let nearnesses = [Nearness::Random, Nearness::Declared, Nearness::Valued, Nearness::Linked, Nearness::Costly];
        let ways = std::iter::once(false).chain((!self.times.is_empty()).then_some(true));
        ways.flat_map(move |keeps_only_order| nearnesses.map(|nearness| Kind { nearness, keeps_only_order }))
    }

    /// `size` is the share of the variables to free.
    pub fn draw(&mut self, kind: Kind, size: f64, solution: &Incumbent, random: &mut ChaCha8Rng) -> Neighbourhood {
        let mut variables = if kind.keeps_only_order { self.times.clone() } else { self.decisions.clone() };
        let freed = ((size * variables.len() as f64).ceil() as usize).min(variables.len());
        self.work += ORDERING_WORK * (1 + variables.len() as u64);
        if !variables.is_empty() {
            self.sort(&mut variables, kind.nearness, freed, solution, random);
        }
        if kind.keeps_only_order {
            return self.orders(&variables, freed, solution);
        }
        let value = |&variable: &Var| self.plan.engine.domains.equal(variable, solution.value(variable));
        Neighbourhood {
            kept: variables[freed..].iter().map(value).collect(),
            freed: variables[..freed].iter().map(value).collect(),
        }
    }

    fn sort(
        &mut self,
        variables: &mut [Var],
        nearness: Nearness,
        freed: usize,
        solution: &Incumbent,
        random: &mut ChaCha8Rng,
    ) {
        let mut places = vec![u32::MAX; self.memberships.len()];
        (0..).zip(&*variables).for_each(|(place, variable)| places[variable.slot()] = place);
        variables.shuffle(random);
        let centres = variables[..random.random_range(1..=MOST_CENTRES).min(variables.len())].to_vec();
        let mut by_distance = |position: &dyn Fn(Var) -> i64| {
            variables.sort_by_cached_key(|&variable| {
                centres.iter().map(|&centre| position(centre).abs_diff(position(variable))).min()
            });
        };
        match nearness {
            Nearness::Random => {}
            Nearness::Declared => by_distance(&|variable| places[variable.slot()].into()),
            Nearness::Valued => by_distance(&|variable| solution.value(variable)),
            Nearness::Linked | Nearness::Costly => {
                let costly = if nearness == Nearness::Costly { self.costly_term(solution, random) } else { None };
                let arrivals = self.walk(costly.unwrap_or(centres[0]), &places, freed, random);
                variables.sort_by_cached_key(|variable| arrivals[variable.slot()]);
            }
        }
    }

    /// A term of the objective, drawn by how far it is above its best.
    fn costly_term(&self, solution: &Incumbent, random: &mut ChaCha8Rng) -> Option<Var> {
        let domains = &self.plan.engine.domains;
        let excess = |&(factor, variable): &(i64, Var)| {
            let best = if factor > 0 { domains.min(variable) } else { domains.max(variable) };
            factor.unsigned_abs() as f64 * solution.value(variable).abs_diff(best) as f64
        };
        Some(self.plan.objective.as_ref()?.terms.choose_weighted(random, excess).ok()?.1)
    }

    /// When a random walk through the constraints reaches each variable. It ends once it has reached
    /// `wanted` of those that have a place.
    fn walk(&mut self, start: Var, places: &[u32], mut wanted: usize, random: &mut ChaCha8Rng) -> Vec<u32> {
        let (mut arrivals, mut reached) = (vec![u32::MAX; places.len()], vec![start]);
        arrivals[start.slot()] = 0;
        for _ in 0..wanted * STEPS_PER_VARIABLE {
            self.work += ORDERING_WORK;
            let from = reached[random.random_range(0..reached.len())];
            let Some(&scope) = self.memberships[from.slot()].choose(random) else { continue };
            for &member in self.scopes[scope as usize].choose_multiple(random, STEP_WIDTH) {
                if arrivals[member.slot()] == u32::MAX {
                    arrivals[member.slot()] = reached.len() as u32;
                    reached.push(member);
                    wanted = wanted.saturating_sub(usize::from(places[member.slot()] != u32::MAX));
                }
            }
            if wanted == 0 {
                break;
            }
        }
        arrivals
    }

    /// The guards of the precedences that hold. One is freed if either of its ends is.
    fn orders(&mut self, times: &[Var], freed: usize, solution: &Incumbent) -> Neighbourhood {
        let mut ranks = vec![usize::MAX; self.memberships.len()];
        times.iter().enumerate().for_each(|(rank, time)| ranks[time.slot()] = rank);
        let domains = &self.plan.engine.domains;
        let holds = |guard: Atom| guard != Atom::TRUE && domains.admits(guard, solution.assignment[guard.slot()]);
        let arcs = self.plan.precedences.iter().filter(|arc| holds(arc.guard));
        let mut guards: Vec<_> =
            arcs.map(|arc| (ranks[arc.before.slot()].min(ranks[arc.after.slot()]), arc.guard)).collect();
        guards.sort_unstable();
        guards.dedup();
        self.work += ORDERING_WORK * guards.len() as u64;
        let kept = guards.split_off(guards.partition_point(|&(rank, _)| rank < freed));
        let atoms = |guards: Vec<(usize, Atom)>| guards.into_iter().map(|(_, guard)| guard).collect();
        Neighbourhood { kept: atoms(kept), freed: atoms(guards) }
    }
}
