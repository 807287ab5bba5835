//! Turns a conflict into a learned clause, or into the decisions that are to blame.
//!
//! This is lazy clause generation (Ohrimenko, Stuckey and Codish, Constraints 14, 2009): resolution
//! to the first unique implication point (UIP), then recursive minimisation (Sörensson and Biere,
//! SAT 2009). It takes time linear in the explanations that it asks for.
//!
//! Facts are traced to the events that made them true. A *need* says how much of an event matters:
//! for a narrow variable the removed values, for a wide one how far the bound had to move. Zero
//! means not at all.

use super::atom::{Atom, Test};
use super::domains::Domains;
use super::event::{Cause, Event};
use super::propagation::Engine;

const DEEPEST_MINIMISATION: usize = 24;

/// A clause learned from a conflict.
#[derive(Default)]
pub(crate) struct Learned {
    /// The first atom is the one to assert; the second is from the level to return to.
    pub clause: Vec<Atom>,
    pub level: usize,
    /// The literal block distance: how many levels the clause spans.
    pub lbd: u32,
    /// The events that took part.
    pub involved: Vec<usize>,
}

/// The events from which some facts follow, in the order of the trail.
pub(crate) struct ImplicationGraph {
    pub nodes: Vec<Implication>,
    /// The nodes that make the facts themselves true.
    pub ends: Vec<usize>,
}

pub(crate) struct Implication {
    /// Of its event on the trail.
    pub place: usize,
    /// As much of the event as is needed.
    pub atom: Atom,
    /// The nodes that it follows from.
    pub sources: Vec<usize>,
}

/// Scratch space, kept between conflicts.
#[derive(Default)]
pub(crate) struct Analysis {
    pub learned: Learned,
    /// By event: what the nogood needs of it.
    needs: Vec<u64>,
    /// By event: what is known to follow from the nogood, and whether trying is known to fail.
    implied: Vec<(u64, bool)>,
    probed: Vec<usize>,
    /// By variable: a count or a place, zero between uses.
    tally: Vec<u32>,
    level_seen: Vec<bool>,
    facts: Vec<Atom>,
    sources: Vec<(usize, u64)>,
}

impl Analysis {
    /// Fills `learned` with the first-UIP clause of the engine's conflict. False if no decision is
    /// to blame, so that there is no solution at all.
    pub fn analyse(&mut self, engine: &mut Engine) -> bool {
        self.begin(engine);
        engine.explain_conflict(&mut self.facts);
        self.trace_first_facts(&engine.domains);
        let Some(latest) = self.sources.iter().map(|&(place, _)| place).max() else { return false };
        let level = engine.domains.trail[latest].level;
        let mut open = self.mark_sources(&engine.domains, level);
        let mut place = latest;
        while open > 1 {
            while self.needs[place] == 0 {
                place -= 1;
            }
            let event = engine.domains.trail[place];
            let need = std::mem::take(&mut self.needs[place]);
            let others = &mut self.tally[event.atom.slot()];
            *others = others.saturating_sub(1);
            open -= usize::from(*others == 0);
            self.trace_event(engine, place, need);
            if let Cause::Clause(address) = event.cause {
                engine.clauses.touch(address, || self.count_source_levels(&engine.domains));
            }
            open += self.mark_sources(&engine.domains, level);
        }
        let mut nogood: Vec<usize> = self.learned.involved.iter().copied().filter(|&at| self.needs[at] != 0).collect();
        nogood.sort_unstable_by(|a, b| b.cmp(a));
        self.tally[engine.domains.trail[nogood[0]].atom.slot()] = 0;
        self.minimise(engine, &mut nogood, level);
        self.write_clause(&engine.domains, &nogood);
        true
    }

    /// The notes of the decisions that lead to the engine's conflict.
    pub fn blame_conflict(&mut self, engine: &mut Engine) -> Vec<u32> {
        let (cause, note) = (engine.domains.cause, engine.domains.note);
        let mut facts = Vec::new();
        engine.explain_conflict(&mut facts);
        let mut notes = self.blame(engine, &facts);
        notes.extend((cause == Cause::Decision).then_some(note));
        notes
    }

    /// The notes of the decisions from which these true facts follow.
    pub fn blame(&mut self, engine: &mut Engine, facts: &[Atom]) -> Vec<u32> {
        self.begin(engine);
        self.facts.extend(facts);
        self.trace_first_facts(&engine.domains);
        let latest = self.sources.iter().map(|&(place, _)| place + 1).max().unwrap_or(0);
        self.mark_sources(&engine.domains, 0);
        let mut notes = Vec::new();
        for place in (0..latest).rev() {
            if self.needs[place] != 0 {
                let event = engine.domains.trail[place];
                notes.extend((event.cause == Cause::Decision).then_some(event.note));
                self.trace_event(engine, place, self.needs[place]);
                self.mark_sources(&engine.domains, 0);
            }
        }
        notes
    }

    /// How these true facts follow from the decisions, and from the events at the level `floor` or below.
    pub fn implication_graph(&mut self, engine: &mut Engine, facts: &[Atom], floor: u32) -> ImplicationGraph {
        self.begin(engine);
        self.facts.extend(facts);
        self.trace_first_facts(&engine.domains);
        let take_sources = |this: &mut Analysis, domains: &Domains| {
            let places: Vec<usize> = this.sources.iter().map(|&(place, _)| place).collect();
            this.mark_sources(domains, 0);
            places
        };
        let (mut ends, mut nodes) = (take_sources(self, &engine.domains), Vec::new());
        for place in (0..ends.iter().max().map_or(0, |latest| latest + 1)).rev() {
            let (need, event) = (self.needs[place], &engine.domains.trail[place]);
            if need != 0 {
                let atom = needed_atom(event, need);
                if event.level > floor {
                    self.trace_event(engine, place, need);
                }
                nodes.push(Implication { place, atom, sources: take_sources(self, &engine.domains) });
            }
        }
        nodes.reverse();
        let places: Vec<usize> = nodes.iter().map(|node| node.place).collect();
        for source in nodes.iter_mut().flat_map(|node| &mut node.sources).chain(&mut ends) {
            *source = places.partition_point(|&place| place < *source);
        }
        ImplicationGraph { nodes, ends }
    }

    fn begin(&mut self, engine: &Engine) {
        self.learned.involved.drain(..).for_each(|place| self.needs[place] = 0);
        self.probed.drain(..).for_each(|place| self.implied[place] = (0, false));
        let events = engine.domains.trail.len().max(self.needs.len());
        self.needs.resize(events, 0);
        self.implied.resize(events, (0, false));
        self.tally.resize(engine.domains.variable_count(), 0);
        self.level_seen.clear();
        self.level_seen.resize(engine.domains.level() + 1, false);
    }

    /// Appends to `sources` the events behind what is needed of one event.
    fn trace_event(&mut self, engine: &mut Engine, place: usize, need: u64) {
        let event = &engine.domains.trail[place];
        engine.explain((event.cause, event.note), needed_atom(event, need), place, &mut self.facts);
        self.trace_facts(&engine.domains);
    }

    /// On a trail that cannot be traced, every decision takes the blame.
    fn trace_first_facts(&mut self, domains: &Domains) {
        if domains.is_traceable() {
            return self.trace_facts(domains);
        }
        self.facts.clear();
        let decisions = domains.trail.iter().enumerate().filter(|(_, event)| event.cause == Cause::Decision);
        self.sources.extend(decisions.map(|(place, event)| (place, whole_need(event))));
    }

    fn trace_facts(&mut self, domains: &Domains) {
        for fact in self.facts.drain(..) {
            debug_assert!(domains.is_true(fact), "an explanation gave a fact that does not hold");
            trace(domains, fact, &mut self.sources);
        }
    }

    fn count_source_levels(&mut self, domains: &Domains) -> usize {
        let levels = self.sources.iter().map(|&(place, _)| domains.trail[place].level as usize);
        let count = levels.clone().filter(|&level| !std::mem::replace(&mut self.level_seen[level], true)).count();
        levels.for_each(|level| self.level_seen[level] = false);
        count
    }

    /// Moves `sources` into the nogood. Returns how many atoms that adds at `level`; all the events
    /// of a narrow variable make one atom.
    fn mark_sources(&mut self, domains: &Domains, level: u32) -> usize {
        let mut added = 0;
        for (place, need) in self.sources.drain(..) {
            let event = &domains.trail[place];
            if self.needs[place] == 0 {
                self.learned.involved.push(place);
                if event.level == level {
                    let events = &mut self.tally[event.atom.slot()];
                    added += usize::from(*events == 0);
                    *events += u32::from(event.atom.test == Test::Within);
                }
            }
            self.needs[place] = join(event, self.needs[place], need);
        }
        added
    }

    /// Drops the events that follow from the others.
    fn minimise(&mut self, engine: &mut Engine, nogood: &mut Vec<usize>, level: u32) {
        for &place in nogood.iter() {
            self.level_seen[engine.domains.trail[place].level as usize] = true;
        }
        nogood.retain(|&place| {
            engine.domains.trail[place].level == level || !self.follows(engine, place, self.needs[place], 0)
        });
        self.level_seen.fill(false);
    }

    fn follows(&mut self, engine: &mut Engine, place: usize, need: u64, depth: usize) -> bool {
        let event = &engine.domains.trail[place];
        if depth > DEEPEST_MINIMISATION
            || !self.level_seen[event.level as usize]
            || !engine.explains_cheaply(event.cause, event.note)
        {
            return false;
        }
        let start = self.sources.len();
        self.trace_event(engine, place, need);
        let follows = (start..self.sources.len()).all(|index| {
            let (source, need) = self.sources[index];
            let (implied, hopeless) = self.implied[source];
            let event = &engine.domains.trail[source];
            let known = join(event, self.needs[source], implied);
            let wanted = join(event, known, need);
            wanted == known
                || !hopeless && {
                    let follows = self.follows(engine, source, need, depth + 1);
                    self.implied[source] = if follows { (wanted, false) } else { (implied, true) };
                    self.probed.push(source);
                    follows
                }
        });
        self.sources.truncate(start);
        follows
    }

    /// Negates the nogood, whose events come latest first.
    fn write_clause(&mut self, domains: &Domains, nogood: &[usize]) {
        let learned = &mut self.learned;
        learned.clause.clear();
        (learned.level, learned.lbd) = (0, 0);
        for &place in nogood {
            let event = &domains.trail[place];
            let atom = !needed_atom(event, self.needs[place]);
            let position = &mut self.tally[atom.slot()];
            if let Some(later) = learned.clause.get_mut((*position as usize).wrapping_sub(1)) {
                if atom.test == Test::Within {
                    later.operand |= atom.operand;
                    continue;
                }
                if atom.test == later.test && atom.test != Test::Equal {
                    continue;
                }
            }
            learned.clause.push(atom);
            *position = learned.clause.len() as u32;
            if learned.clause.len() == 2 {
                learned.level = event.level as usize;
            }
            learned.lbd += u32::from(!std::mem::replace(&mut self.level_seen[event.level as usize], true));
        }
        learned.clause.iter().for_each(|atom| self.tally[atom.slot()] = 0);
    }
}

#[inline]
fn join(event: &Event, one: u64, other: u64) -> u64 {
    if event.atom.test == Test::Within { one | other } else { one.max(other) }
}

fn whole_need(event: &Event) -> u64 {
    match event.atom.test {
        Test::Within => event.removed(),
        Test::AtLeast => event.atom.operand.abs_diff(event.before.min),
        Test::AtMost => event.atom.operand.abs_diff(event.before.max),
        Test::Equal | Test::Unequal => 1,
    }
}

/// The weakest atom that meets a need.
#[inline]
fn needed_atom(event: &Event, need: u64) -> Atom {
    let operand = match event.atom.test {
        Test::Within => !need as i64,
        Test::AtLeast => event.before.min.wrapping_add_unsigned(need),
        Test::AtMost => event.before.max.wrapping_sub_unsigned(need),
        Test::Equal | Test::Unequal => event.atom.operand,
    };
    Atom { operand, ..event.atom }
}

/// Appends the events that made a fact true, and what it needs of each.
#[inline]
fn trace(domains: &Domains, fact: Atom, sources: &mut Vec<(usize, u64)>) {
    let slot = fact.slot();
    match fact.test {
        Test::Within => {
            for (place, event) in domains.history(slot) {
                let need = event.removed() & !fact.mask();
                if need != 0 {
                    sources.push((place, need));
                }
            }
        }
        Test::AtLeast | Test::AtMost => trace_bound(domains, fact, sources),
        Test::Equal => fact.steps().for_each(|step| trace_bound(domains, step, sources)),
        Test::Unequal => {
            let (value, root) = (fact.operand, &domains.roots[slot]);
            if let Some(place) = domains.hole_place(slot, value) {
                sources.push((place, 1));
            } else if (root.min..=root.max).contains(&value) && !domains.holes.contains(slot, value.abs_diff(root.base))
            {
                let passed = if value < domains.extents[slot].min { Test::AtMost } else { Test::AtLeast };
                trace_bound(domains, !Atom { test: passed, ..fact }, sources);
            }
        }
    }
}

/// A bound may have gone further than any event asked, by stepping over holes; then the holes are
/// needed too. Upper bounds are mirrored, so that one walk serves both.
fn trace_bound(domains: &Domains, fact: Atom, sources: &mut Vec<(usize, u64)>) {
    let rising = fact.test == Test::AtLeast;
    let mirror = |value: i64| if rising { value } else { -value };
    let target = mirror(fact.operand);
    // The values from `reached` up to the target are known to be holes.
    let mut reached = target;
    let mut done = false;
    for (place, event) in domains.history(fact.slot()) {
        let before = mirror(if rising { event.before.min } else { event.before.max });
        let operand = mirror(event.atom.operand);
        if event.atom.test == Test::Unequal {
            if !done && before < reached {
                reached = before;
            }
            if (reached..target).contains(&operand) {
                sources.push((place, 1));
            }
        } else if event.atom.test == fact.test && !done && before < reached {
            reached = reached.min(operand);
            sources.push((place, reached.abs_diff(before)));
            if reached == target {
                return;
            }
            done = true;
        }
    }
}
