//! For counting: what is left of a pattern is the set of states that the entries so far can reach.

use super::nfa::Automaton;
use crate::engine::bits;
use crate::model::{Residual, ValueSet};

pub(super) struct Subsets {
    reads: Vec<ValueSet>,
    /// By state, those that may follow it.
    followers: Vec<Vec<u64>>,
    /// By step, the states from which the remaining entries can lead to acceptance, whatever they read.
    hopeful: Vec<Vec<u64>>,
}

fn meet(one: &[u64], other: &[u64]) -> bool {
    one.iter().zip(other).any(|(one, other)| one & other != 0)
}

impl Subsets {
    /// None unless the entries come from first to last.
    pub fn along(automaton: &Automaton, order: &[usize]) -> Option<Subsets> {
        if !order.is_sorted() {
            return None;
        }
        let count = automaton.reads.len();
        let set_of = |states: &mut dyn Iterator<Item = usize>| {
            let mut set = vec![0; count.div_ceil(64)];
            states.for_each(|state| set[state / 64] |= 1 << (state % 64));
            set
        };
        let mut followers = vec![vec![0; count.div_ceil(64)]; count];
        for (sources, targets) in &automaton.links {
            let targets = set_of(&mut targets.iter().copied());
            for &source in sources {
                followers[source].iter_mut().zip(&targets).for_each(|(word, targets)| *word |= targets);
            }
        }
        let before = |later: &Vec<u64>| Some(set_of(&mut (0..count).filter(|&state| meet(&followers[state], later))));
        let accepting = set_of(&mut automaton.accepting.iter().copied());
        let mut hopeful: Vec<_> = std::iter::successors(Some(accepting), before).take(order.len()).collect();
        hopeful.reverse();
        Some(Subsets { reads: automaton.reads.clone(), followers, hopeful })
    }
}

impl Residual for Subsets {
    fn words(&self) -> usize {
        self.followers[0].len()
    }

    fn assign(&self, step: usize, value: i64, state: &mut [u64]) -> bool {
        state[0] |= u64::from(step == 0);
        let mut next = vec![0; state.len()];
        for active in state.iter().enumerate().flat_map(|(word, &set)| bits::ones(set).map(move |bit| word * 64 + bit))
        {
            next.iter_mut().zip(&self.followers[active]).for_each(|(next, followers)| *next |= followers);
        }
        for (word, set) in state.iter_mut().enumerate() {
            let entered = bits::ones(next[word] & self.hopeful[step][word]);
            *set = entered.filter(|bit| self.reads[word * 64 + bit].contains(value)).fold(0, |set, bit| set | 1 << bit);
        }
        state.iter().any(|&set| set != 0)
    }
}
