//! Prunes a list against an automaton, with all of its states in a few words.
//!
//! A backward sweep finds the states from which the rest of the list can be accepted, and a forward
//! sweep keeps the values that lead from a reachable state into one of those.
//!
//! This is Pesant's layered graph ("A regular language membership constraint for finite sequences of
//! variables", 2004), never stored, on a nondeterministic automaton. It is domain consistent if no
//! variable repeats. A run costs O(length × (values + jumps)) operations on sets of states.

use std::ops::BitOr;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::nfa::Automaton;
use crate::constraints::bit_set::BitSet;
use crate::constraints::watch_all;
use crate::engine::{Atom, Domains, Explanation, Outcome, Propagator, Var, Wake};

/// A variable with more values than this is left to `check`.
const MOST_VALUES: u64 = 1024;

/// A set of an automaton's states.
type States<const WORDS: usize> = BitSet<WORDS>;

/// That a variable has a value, and the states that the value leads into.
type Choice<const WORDS: usize> = (Atom, States<WORDS>);

pub(super) struct Layout<const WORDS: usize> {
    variables: Vec<Var>,
    choices: Vec<Vec<Choice<WORDS>>>,
    /// The states followed by the next in number, and those followed by themselves.
    stepping: States<WORDS>,
    looping: States<WORDS>,
    jumps: Vec<(States<WORDS>, States<WORDS>)>,
    accepting: States<WORDS>,
}

impl<const WORDS: usize> Layout<WORDS> {
    pub fn new(automaton: &Automaton, variables: &[Var], domains: &Domains) -> Option<Self> {
        let mut layout = Layout {
            variables: variables.to_vec(),
            choices: Vec::new(),
            stepping: States::NONE,
            looping: States::NONE,
            jumps: Vec::new(),
            accepting: States::of(automaton.accepting.iter().copied()),
        };
        for (sources, targets) in &automaton.links {
            match (&sources[..], &targets[..]) {
                ([], _) | (_, []) => {}
                (&[from], &[to]) if to == from => layout.looping = layout.looping | States::of([from]),
                (&[from], &[to]) if to == from + 1 => layout.stepping = layout.stepping | States::of([from]),
                _ => layout.jumps.push((States::of(sources.iter().copied()), States::of(targets.iter().copied()))),
            }
        }
        let mut readers = FxHashMap::default();
        let reading =
            |value| States::of((0..automaton.reads.len()).filter(|&state| automaton.reads[state].contains(value)));
        for &variable in variables {
            if domains.max(variable).abs_diff(domains.min(variable)) > MOST_VALUES {
                return None;
            }
            let choice =
                |value| (domains.equal(variable, value), *readers.entry(value).or_insert_with(|| reading(value)));
            layout.choices.push(domains.values(variable).map(choice).collect());
        }
        Some(layout)
    }

    #[inline]
    fn after(&self, states: States<WORDS>) -> States<WORDS> {
        let near = (states & self.stepping).up() | states & self.looping;
        self.jumps.iter().filter(|jump| jump.0.meets(states)).fold(near, |all, jump| all | jump.1)
    }

    #[inline]
    fn before(&self, states: States<WORDS>) -> States<WORDS> {
        let near = states.down() & self.stepping | states & self.looping;
        self.jumps.iter().filter(|jump| jump.1.meets(states)).fold(near, |all, jump| all | jump.0)
    }
}

#[derive(Clone)]
pub(super) struct Sweep<const WORDS: usize> {
    layout: Arc<Layout<WORDS>>,
    /// For each position, the states after it from which the rest can be accepted.
    viable: Vec<States<WORDS>>,
}

impl<const WORDS: usize> Sweep<WORDS> {
    pub fn new(layout: Arc<Layout<WORDS>>) -> Self {
        Sweep { viable: vec![States::NONE; layout.variables.len()], layout }
    }

    /// Fills `viable`, and says whether any list is accepted.
    #[inline]
    fn sweep_back(&mut self, allowed: impl Fn(usize, Atom) -> bool) -> bool {
        let mut states = self.layout.accepting;
        for (position, (choices, viable)) in self.layout.choices.iter().zip(&mut self.viable).enumerate().rev() {
            *viable = states;
            let readable = choices.iter().map(|&(atom, into)| into.when(allowed(position, atom)));
            states = self.layout.before(states & readable.fold(States::NONE, BitOr::bitor));
        }
        states.meets(States::of([0]))
    }
}

impl<const WORDS: usize> Propagator for Sweep<WORDS> {
    fn watches(&self) -> Vec<(Var, Wake)> {
        watch_all(&self.layout.variables, Wake::Any)
    }

    fn propagate(&mut self, domains: &mut Domains) -> Outcome {
        if !self.sweep_back(|_, atom| !domains.is_false(atom)) {
            domains.note(self.viable.len() as u32);
            return domains.fail();
        }
        let mut states = States::of([0]);
        for (position, (choices, &viable)) in (0..).zip(self.layout.choices.iter().zip(&self.viable)) {
            let next = self.layout.after(states) & viable;
            states = States::NONE;
            for &(atom, into) in choices {
                let possible = !domains.is_false(atom);
                if possible & !next.meets(into) {
                    domains.note(position);
                    domains.assert(!atom)?;
                }
                states = states | (next & into).when(possible);
            }
        }
        Ok(())
    }

    /// Goes forward as if every absent value were back, except where that would reach acceptance.
    fn explain(&mut self, why: &mut Explanation<'_>) {
        let target = why.note() as usize;
        let in_question = |why: &Explanation<'_>, position, atom| position != target || why.denies(atom);
        self.sweep_back(|position, atom| in_question(why, position, atom) & !why.was_false(atom));
        let mut states = States::of([0]);
        for (position, (choices, &viable)) in self.layout.choices.iter().zip(&self.viable).enumerate() {
            let next = self.layout.after(states);
            states = States::NONE;
            for &(atom, into) in choices {
                match (in_question(why, position, atom), (next & into).meets(viable)) {
                    (false, _) => {}
                    (true, true) => why.because(!atom),
                    (true, false) => states = states | next & into,
                }
            }
        }
    }

    fn is_idempotent(&self) -> bool {
        let mut indices: Vec<u32> =
            self.layout.variables.iter().map(|variable| variable.index).filter(|&index| index != 0).collect();
        indices.sort_unstable();
        indices.windows(2).all(|pair| pair[0] != pair[1])
    }
}
