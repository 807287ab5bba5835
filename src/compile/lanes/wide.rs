//! Lanes of any number of words, for problems with nothing but conflicts between two literals:
//! exact covers, and variables with too many values for a packed lane.
//!
//! They are read from the model's own conditions, since a wide variable has no clauses to read. A
//! Boolean that is only ever counted needs no lane of its own, and no literal for being false.

use std::ops::Range;

use crate::compile::job::Job;
use crate::engine::{Domains, Limits, Stopped, Var};
use crate::model::{Evaluator, Expr, Kind, ValueSet};

/// An exact cover is worth large masks. Other problems do well enough in the general engine.
const MOST_TABLE_BYTES_FOR_COVER: usize = 64 << 20;
const MOST_TABLE_BYTES: usize = 4 << 20;
const MOST_LITERALS: u64 = 1 << 15;
/// Operations evaluated to find the conflicts of conditions on two variables.
const MOST_STEPS: u64 = 1_000_000;

pub(crate) struct WideLanes {
    /// The word at which each lane begins, and the number of words in a state.
    pub first_words: Vec<usize>,
    pub start: Vec<u64>,
    /// For each literal, a state's worth that clears the literals in conflict with it.
    pub masks: Vec<u64>,
    /// The literal at each bit of the state.
    pub literals: Vec<u32>,
    /// By literal: its variable and value, and its bits in the state.
    pub meanings: Vec<(Var, i64)>,
    pub places: Vec<Vec<usize>>,
}

/// What the conditions say, over a literal for each value of each open variable.
struct Reader<'a> {
    view_of: &'a dyn Fn(usize) -> Var,
    domains: &'a Domains,
    /// In order.
    meanings: Vec<(Var, i64)>,
    exactly_one: Vec<Vec<usize>>,
    at_most_one: Vec<Vec<usize>>,
    /// Conditions on one or two open variables.
    relations: Vec<(&'a Expr, Vec<Var>)>,
    steps: u64,
}

impl WideLanes {
    /// `None` if some condition is of another kind, or the tables would be too large.
    pub(super) fn new(
        variables: &[Var],
        job: &Job<'_>,
        view_of: &dyn Fn(usize) -> Var,
        domains: &Domains,
        limits: &Limits,
    ) -> Result<Option<WideLanes>, Stopped> {
        let span = |&variable: &Var| domains.max(variable).abs_diff(domains.min(variable)) + 1;
        if variables.iter().map(span).fold(0, u64::saturating_add) > MOST_LITERALS {
            return Ok(None);
        }
        let values = |&variable: &Var| domains.values(variable).map(move |value| (variable, value));
        let mut meanings: Vec<(Var, i64)> = variables.iter().flat_map(values).collect();
        meanings.sort_unstable();
        keep_declared(&mut meanings, job, view_of);
        let (exactly_one, at_most_one, relations) = Default::default();
        let mut reader = Reader { view_of, domains, meanings, exactly_one, at_most_one, relations, steps: 0 };
        for condition in &job.conditions {
            if reader.read(condition).is_none() {
                return Ok(None);
            }
        }
        limits.check()?;
        Ok(reader.finish())
    }

    #[inline(always)]
    pub fn mask(&self, literal: usize) -> &[u64] {
        &self.masks[literal * self.start.len()..][..self.start.len()]
    }

    fn lay_out(lanes: &[Vec<usize>], meanings: Vec<(Var, i64)>) -> WideLanes {
        let (first_words, start, masks, literals) = (vec![0], Vec::new(), Vec::new(), Vec::new());
        let mut wide =
            WideLanes { first_words, start, masks, literals, places: vec![Vec::new(); meanings.len()], meanings };
        for lane in lanes {
            for word in lane.chunks(64) {
                for &literal in word {
                    wide.places[literal].push(wide.literals.len());
                    wide.literals.push(literal as u32);
                }
                wide.start.push(u64::MAX >> (64 - word.len()));
                wide.literals.resize(wide.start.len() * 64, 0);
            }
            wide.first_words.push(wide.start.len());
        }
        wide.masks = vec![u64::MAX; wide.meanings.len() * wide.start.len()];
        wide
    }

    /// Puts each of these literals in conflict with all the others.
    fn forbid_together(&mut self, literals: &[usize]) {
        let words = self.start.len();
        let mut others = vec![u64::MAX; words];
        for place in literals.iter().flat_map(|&literal| &self.places[literal]) {
            others[place / 64] &= !(1 << (place % 64));
        }
        for &literal in literals {
            let mask = &mut self.masks[literal * words..][..words];
            mask.iter_mut().zip(&others).for_each(|(word, others)| *word &= others);
            self.places[literal].iter().for_each(|place| mask[place / 64] |= 1 << (place % 64));
        }
    }

    fn forbid(&mut self, one: usize, other: usize) {
        for (literal, rival) in [(one, other), (other, one)] {
            for place in &self.places[rival] {
                self.masks[literal * self.start.len() + place / 64] &= !(1 << (place % 64));
            }
        }
    }
}

fn literals_of(meanings: &[(Var, i64)], variable: Var) -> Range<usize> {
    let before = |index: u32| meanings.partition_point(|meaning| meaning.0.index < index);
    before(variable.index)..before(variable.index + 1)
}

/// Drops the values in the long gaps of declared domains, which the engine keeps out by clauses.
fn keep_declared(meanings: &mut Vec<(Var, i64)>, job: &Job<'_>, view_of: &dyn Fn(usize) -> Var) {
    for &variable in &job.variables {
        let (declared, view) = (&job.model.declaration_of(variable).domain, view_of(variable));
        if declared.ranges().len() > 1 {
            let own = literals_of(meanings, view);
            meanings.extract_if(own, |meaning| !declared.contains(view.outward(meaning.1))).for_each(drop);
        }
    }
}

impl<'a> Reader<'a> {
    fn literals_of(&self, variable: Var) -> Range<usize> {
        literals_of(&self.meanings, variable)
    }

    /// `None` for a condition that lanes and conflicts cannot say.
    fn read(&mut self, condition: &'a Expr) -> Option<()> {
        match condition.kind() {
            Kind::Holds(_, members) if condition.as_all_different().is_some() => {
                self.read_all_different(members).or_else(|| self.read_relation(condition))
            }
            Kind::Member(sum, allowed) => self.read_count(sum, allowed).or_else(|| self.read_relation(condition)),
            _ => self.read_relation(condition),
        }
    }

    /// A variable plus a constant, or a constant.
    fn view(&self, expr: &Expr) -> Option<Var> {
        match expr.kind() {
            Kind::Constant(value) => Var::ZERO.shifted(*value),
            Kind::Variable(variable) => Some((self.view_of)(*variable as usize)),
            Kind::Linear { factors, operands, constant } if factors[..] == [1] => {
                (self.view_of)(operands[0].as_variable()?).shifted(*constant)
            }
            _ => None,
        }
    }

    /// The root has taken the values of the fixed members from the others.
    fn read_all_different(&mut self, members: &[Expr]) -> Option<()> {
        let mut members: Vec<Var> = members.iter().map(|member| self.view(member)).collect::<Option<_>>()?;
        members.retain(|&member| !self.domains.is_fixed(member));
        let mut homes = Vec::new();
        for &member in &members {
            homes.extend(self.literals_of(member).map(|literal| (member.outward(self.meanings[literal].1), literal)));
        }
        homes.sort_unstable();
        let values = homes.chunk_by(|one, other| one.0 == other.0);
        let sets = if values.clone().count() == members.len() { &mut self.exactly_one } else { &mut self.at_most_one };
        sets.extend(values.map(|homes| homes.iter().map(|home| home.1).collect()));
        Some(())
    }

    /// A count of conditions on one variable each, which may be at most one.
    fn read_count(&mut self, sum: &Expr, allowed: &ValueSet) -> Option<()> {
        let Kind::Linear { factors, operands, constant } = sum.kind() else { return None };
        if factors.iter().any(|&factor| factor != 1) || operands.iter().any(|operand| operand.bounds() != (0, 1)) {
            return None;
        }
        let (mut least, mut literals, mut open) = (*constant, Vec::new(), Vec::new());
        for operand in operands {
            let (inner, set) = operand.as_membership();
            let view = self.view(inner)?;
            if let Some(value) = self.domains.value(view) {
                least += i64::from(set.contains(value));
            } else {
                literals.extend(
                    self.literals_of(view).filter(|&literal| set.contains(view.outward(self.meanings[literal].1))),
                );
                open.push(view.index);
            }
        }
        open.sort_unstable();
        if open.windows(2).any(|pair| pair[0] == pair[1])
            || open.len() > 1 && allowed.meets(least + 2, least + open.len() as i64)
        {
            return None;
        }
        match (allowed.contains(least), allowed.contains(least + 1)) {
            (true, true) => self.at_most_one.push(literals),
            (false, true) if !literals.is_empty() => self.exactly_one.push(literals),
            (true, false) if literals.is_empty() => {}
            _ => return None,
        }
        Some(())
    }

    fn read_relation(&mut self, condition: &'a Expr) -> Option<()> {
        let views = condition.variables().into_iter().map(|variable| Var::plain((self.view_of)(variable).index));
        let mut open: Vec<Var> = views.filter(|&variable| !self.domains.is_fixed(variable)).collect();
        open.sort_unstable();
        open.dedup();
        if open.len() > 2 {
            return None;
        }
        if !open.is_empty() {
            let tuples: u64 = open.iter().map(|&variable| self.literals_of(variable).len() as u64).product();
            self.steps += tuples * u64::from(condition.size());
            self.relations.push((condition, open));
        }
        (self.steps <= MOST_STEPS).then_some(())
    }

    /// The pairs of literals that break some relation. A literal that does so alone comes twice.
    fn conflicts(&self) -> Vec<[usize; 2]> {
        let (mut evaluator, mut values, mut conflicts) = (Evaluator::default(), Vec::new(), Vec::new());
        for (condition, open) in &self.relations {
            let members: Vec<(usize, Var)> =
                condition.variables().into_iter().map(|member| (member, (self.view_of)(member))).collect();
            values.resize(values.len().max(members[members.len() - 1].0 + 1), 0);
            for one in self.literals_of(open[0]) {
                for other in open.get(1).map_or(one..one + 1, |&second| self.literals_of(second)) {
                    for &(member, view) in &members {
                        let chosen = [one, other]
                            .map(|literal| self.meanings[literal])
                            .into_iter()
                            .find(|meaning| meaning.0.index == view.index);
                        values[member] = chosen.map_or(self.domains.min(view), |meaning| view.outward(meaning.1));
                    }
                    if !evaluator.holds(condition, &values) {
                        conflicts.push([one, other]);
                    }
                }
            }
        }
        conflicts
    }

    fn finish(mut self) -> Option<WideLanes> {
        let (mut is_covering, mut is_named) = (vec![false; self.meanings.len()], vec![false; self.meanings.len()]);
        self.exactly_one.iter().flatten().for_each(|&literal| is_covering[literal] = true);
        self.exactly_one.iter().chain(&self.at_most_one).flatten().for_each(|&literal| is_named[literal] = true);
        let conflicts = self.conflicts();
        conflicts.iter().flatten().for_each(|&literal| is_named[literal] = true);
        // A variable without a lane has its least value unless its other literal is chosen.
        let (mut lanes, mut first, mut is_cover) = (std::mem::take(&mut self.exactly_one), 0, false);
        for own in self.meanings.chunk_by(|one, other| one.0 == other.0) {
            if own.len() == 2 && !is_named[first] && is_covering[first + 1] {
                is_cover = true;
            } else {
                lanes.push((first..first + own.len()).collect());
            }
            first += own.len();
        }
        let words: usize = lanes.iter().map(|lane| lane.len().div_ceil(64)).sum();
        if self.meanings.len() * words * 8 > if is_cover { MOST_TABLE_BYTES_FOR_COVER } else { MOST_TABLE_BYTES } {
            return None;
        }
        let mut wide = WideLanes::lay_out(&lanes, self.meanings);
        lanes.iter().chain(&self.at_most_one).for_each(|rivals| wide.forbid_together(rivals));
        for [one, other] in conflicts {
            if one == other {
                wide.places[one].iter().for_each(|place| wide.start[place / 64] &= !(1 << (place % 64)));
            } else {
                wide.forbid(one, other);
            }
        }
        Some(wide)
    }
}
