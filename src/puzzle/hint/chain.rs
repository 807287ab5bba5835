//! Reads a chain of reasoning off the implication graph: what a solver would write down, and why.
//!
//! A link is a change to a visible variable that is worth a mention. Every other change is folded
//! into the links that rest on it.

use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prober::{Goal, Prober, SUPPOSITION};
use crate::engine::{Cause, ImplicationGraph, Wake, bits};

#[derive(Clone, PartialEq)]
pub(super) enum Claim {
    Is(i64),
    IsNot(Vec<i64>),
    IsAmong(Vec<i64>),
}

impl Claim {
    /// What this and an earlier claim about the same variable say together.
    pub fn after(self, earlier: Option<Claim>) -> Claim {
        match (self, earlier) {
            (Claim::IsNot(mut values), Some(Claim::IsNot(others))) => {
                values.extend(others);
                values.sort_unstable();
                Claim::IsNot(values)
            }
            (Claim::IsNot(values), Some(Claim::IsAmong(mut left))) => {
                left.retain(|value| !values.contains(value));
                Claim::IsAmong(left)
            }
            (claim, _) => claim,
        }
    }
}

/// Why a claim holds, or what a conflict breaks.
#[derive(Clone, Default)]
pub(super) struct Grounds {
    /// The one that had the last word, and then those that prepared for it.
    pub reasons: Vec<usize>,
    /// The variables that links have placed, and that this rests on.
    pub placed: Vec<usize>,
    /// The first reason is a house, in which the value has no other place.
    pub is_only_place: bool,
    /// The opposite was supposed in its turn, and broke the reasons.
    pub was_tried: bool,
}

#[derive(Clone)]
pub(super) struct Link {
    pub variable: usize,
    pub claim: Claim,
    pub grounds: Grounds,
    /// It holds only under the supposition.
    pub is_supposed: bool,
}

#[derive(Clone, Default)]
pub(super) struct Chain {
    pub links: Vec<Link>,
    /// Of the conclusion, or of the conflict.
    pub end: Grounds,
    /// Every reason that takes part, with those that are always on.
    pub used: Vec<usize>,
}

/// How to read a chain.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    /// What holds at this level needs no explaining.
    pub floor: u32,
    /// Whether ruling out some of a variable's values can be a link.
    pub has_pencil_marks: bool,
    /// The places on the trail of the claims whose opposites were tried.
    pub tried: &'a [usize],
}

impl Reading<'_> {
    pub const WHOLE: Reading<'static> = Reading { floor: 0, has_pencil_marks: true, tried: &[] };
    pub const BRIEF: Reading<'static> = Reading { has_pencil_marks: false, ..Reading::WHOLE };
}

impl Chain {
    /// The chain by which the prober has just reached a goal.
    pub fn read(prober: &mut Prober<'_>, goal: Goal, reading: Reading<'_>) -> Chain {
        let graph = prober.graph(goal, reading.floor);
        let (links, left, placed_at) = Default::default();
        let mut reader = Reader { prober, graph: &graph, reading, links, left, placed_at };
        let (mut is_supposed, mut touched) = (vec![false; graph.nodes.len()], FxHashSet::default());
        for (number, node) in graph.nodes.iter().enumerate() {
            is_supposed[number] = reader.note(number) == Some(SUPPOSITION)
                || node.sources.iter().any(|&source| is_supposed[source])
                || touched.contains(&node.atom.index);
            touched.extend(is_supposed[number].then_some(node.atom.index));
            reader.visit(number, is_supposed[number]);
        }
        let notes = (0..graph.nodes.len()).filter_map(|number| reader.note(number));
        let mut used: Vec<usize> = notes.filter(|&note| note != SUPPOSITION).map(|note| note as usize).collect();
        used.sort_unstable();
        let own = match goal {
            Goal::Follows(atom) => prober.tutor.owners[atom.slot()].and_then(|own| reader.placed_at.get(&own).copied()),
            Goal::Fails(_) => None,
        };
        let mut end = match own.and_then(|number| reader.links.remove(&number)) {
            Some(link) => link.grounds,
            None => reader.gather(graph.ends.iter().map(|&end| (true, end)), graph.nodes.len()),
        };
        if end.reasons.is_empty() {
            end.reasons.extend(used.iter().rfind(|&&own| prober.tutor.phrasing(own).is_some_and(|own| own.is_obvious)));
        }
        let mut links: Vec<(usize, Link)> = reader.links.into_iter().collect();
        links.sort_by_key(|(number, link)| (link.is_supposed, *number));
        Chain { links: links.into_iter().map(|(_, link)| link).collect(), end, used }
    }

    /// How many of the reasons must be held in mind, given how many are switchable.
    pub fn weight(&self, switchable: usize) -> usize {
        self.used.partition_point(|&reason| reason < switchable)
    }

    /// The values that it places and the reasons by which it rules others out; or its reasons, if they are more.
    pub fn length(&self, switchable: usize) -> usize {
        let (placed, marks): (Vec<&Link>, Vec<&Link>) =
            self.links.iter().partition(|link| matches!(link.claim, Claim::Is(_)));
        let marking: FxHashSet<usize> = marks.iter().map(|link| link.grounds.reasons[0]).collect();
        (placed.len() + marking.len() + 1).max(self.weight(switchable))
    }
}

struct Reader<'a> {
    prober: &'a Prober<'a>,
    graph: &'a ImplicationGraph,
    reading: Reading<'a>,
    /// By node.
    links: FxHashMap<usize, Link>,
    /// For each visible variable: the nodes about it so far, and if it is narrow, the values that they leave.
    left: FxHashMap<usize, (Vec<usize>, u64)>,
    /// The node at which a link places each variable.
    placed_at: FxHashMap<usize, usize>,
}

impl Reader<'_> {
    /// The label of a node that is a decision.
    fn note(&self, number: usize) -> Option<u32> {
        let event = self.prober.domains().event(self.graph.nodes[number].place);
        (event.cause == Cause::Decision).then_some(event.note)
    }

    fn is_background(&self, number: usize) -> bool {
        self.prober.domains().event(self.graph.nodes[number].place).level <= self.reading.floor.max(1)
    }

    fn owner(&self, number: usize) -> Option<usize> {
        self.prober.tutor.owners[self.graph.nodes[number].atom.slot()]
    }

    /// Makes a link of a node, if it deserves one.
    fn visit(&mut self, number: usize, is_supposed: bool) {
        let (prober, node) = (self.prober, &self.graph.nodes[number]);
        let Some(variable) = self.owner(number).filter(|&variable| prober.tutor.model.is_visible(variable)) else {
            return;
        };
        if self.is_background(number) || self.note(number).is_some() {
            return;
        }
        let (domains, view) = (prober.domains(), prober.view(variable));
        let start = domains.end_of_level(self.reading.floor.max(1) as usize);
        let (earlier, left) = self.left.entry(variable).or_insert_with(|| (Vec::new(), domains.word_at(view, start)));
        let (before, earlier_count) = (*left, earlier.len());
        *left &= node.atom.mask();
        earlier.push(number);
        let (earlier, left) = (earlier[..earlier_count].to_vec(), *left);
        let is_fixed = domains.event(node.place).raises & Wake::Fixed as u8 != 0;
        let values = |word: u64| bits::ones(word).map(|bit| domains.extent(view).base + bit as i64).collect();
        let claim = match (before ^ left).count_ones() {
            _ if is_fixed && left.count_ones() <= 1 => Claim::Is(prober.least(variable)),
            0 => return,
            _ if !self.reading.has_pencil_marks && !self.reading.tried.contains(&node.place) => return,
            removed if removed <= left.count_ones() => Claim::IsNot(values(before ^ left)),
            _ => Claim::IsAmong(values(left)),
        };
        let own = node.sources.iter().map(|&source| (true, source));
        let is_placement = matches!(claim, Claim::Is(_));
        let prepared = earlier.iter().filter(|_| !matches!(claim, Claim::IsNot(_))).map(|&source| (false, source));
        let mut grounds = self.gather(own.chain(prepared), number);
        grounds.was_tried = self.reading.tried.contains(&node.place);
        let Some(&first) = grounds.reasons.first() else { return };
        let is_own = node.sources.iter().any(|&source| self.owner(source).is_none() && !self.is_background(source))
            || node.sources.iter().any(|&source| self.note(source) == Some(first as u32));
        let house = self.others_in_house(first, variable, node.place);
        if is_placement {
            let word = domains.word_at(view, node.place + 1);
            let is_full = |others: &Vec<u64>| {
                prober.tutor.model.declaration_of(variable).domain.size() == others.len() as u64 + 1
            };
            grounds.is_only_place =
                house.filter(is_full).is_some_and(|others| others.iter().all(|other| other & word == 0));
            self.placed_at.insert(variable, number);
        } else if !grounds.was_tried {
            // A value that stands elsewhere in the house is seen at a glance.
            let taken = house.iter().flatten().filter(|&&other| bits::is_single(other)).fold(0, |all, one| all | one);
            if !is_own || (before ^ left) & !taken == 0 {
                return;
            }
        }
        self.links.insert(number, Link { variable, claim, grounds, is_supposed });
    }

    /// If a reason is a house of narrow variables like this one: the values that its others had at a time.
    fn others_in_house(&self, reason: usize, variable: usize, time: usize) -> Option<Vec<u64>> {
        let (prober, reason) = (self.prober, &self.prober.tutor.reasons[reason]);
        let extent = |variable: usize| prober.domains().extent(prober.view(variable));
        let is_alike = |&other: &usize| extent(other).is_narrow() && extent(other).base == extent(variable).base;
        let others = reason.variables.iter().filter(|&&other| other != variable);
        (reason.is_house() && reason.variables.contains(&variable) && reason.variables.iter().all(is_alike))
            .then(|| others.map(|&other| prober.domains().word_at(prober.view(other), time)).collect())
    }

    /// Walks back from some nodes as far as the links before the node `until`. Each comes with whether it is
    /// a direct source. The reasons that are reached without passing a model variable come first.
    fn gather(&self, sources: impl Iterator<Item = (bool, usize)>, until: usize) -> Grounds {
        // A switch is an early node, but takes the turn of the change that it served.
        let queued = |is_own: bool, number: usize, served: usize| {
            (is_own && self.owner(number).is_none(), if self.note(number).is_some() { served } else { number }, number)
        };
        let mut pending: BinaryHeap<_> = sources.map(|(is_own, number)| queued(is_own, number, until)).collect();
        let (mut seen, mut grounds) = (FxHashSet::default(), Grounds::default());
        let is_placed = |variable: &usize| self.placed_at.get(variable).is_some_and(|&at| at < until);
        while let Some((is_own, _, number)) = pending.pop() {
            match (self.note(number), self.owner(number).filter(is_placed)) {
                _ if !seen.insert(number) || self.is_background(number) => {}
                (Some(SUPPOSITION), _) => {}
                (Some(reason), _) => grounds.reasons.push(reason as usize),
                (_, Some(variable)) => grounds.placed.push(variable),
                _ if self.links.contains_key(&number) => {}
                _ => pending.extend(self.graph.nodes[number].sources.iter().map(|&own| queued(is_own, own, number))),
            }
        }
        grounds
    }
}
