//! What the engine keeps for incremental propagators: trailed words, and the news of changes.

use std::collections::VecDeque;

/// The positions of one propagator's tracked watches that have changed, each at most once.
#[derive(Clone, Default)]
struct Inbox {
    positions: VecDeque<u32>,
    is_queued: Vec<bool>,
    is_listed: bool,
}

/// The inbox of every propagator that tracks nothing.
const NO_INBOX: u32 = 0;

#[derive(Clone)]
pub(super) struct Memory {
    /// By propagator.
    words: Vec<Vec<u64>>,
    /// Each a propagator, one of its words, and what that held.
    overwritten: Vec<(u32, u32, u64)>,
    inboxes: Vec<Inbox>,
    /// The inboxes that may hold something.
    listed: Vec<u32>,
    /// The running propagator, and its inbox.
    pub running: (u32, u32),
    /// Whether the running propagator has asked to retire.
    pub is_entailed: bool,
    /// The work that it has reported.
    pub spent: u64,
}

impl Memory {
    pub fn new() -> Memory {
        let (words, overwritten, listed, running, is_entailed, spent) = Default::default();
        Memory { words, overwritten, inboxes: vec![Inbox::default()], listed, running, is_entailed, spent }
    }

    /// Makes room for the next propagator. Returns its inbox, in which every position has changed.
    pub fn add_propagator(&mut self, tracked: usize) -> u32 {
        self.words.push(Vec::new());
        if tracked == 0 {
            return NO_INBOX;
        }
        self.inboxes.push(Inbox { is_queued: vec![false; tracked], ..Inbox::default() });
        let inbox = self.inboxes.len() as u32 - 1;
        self.post_all(inbox);
        inbox
    }

    #[inline]
    pub fn read(&self, word: usize) -> u64 {
        self.words[self.running.0 as usize].get(word).copied().unwrap_or(0)
    }

    #[inline]
    pub fn write(&mut self, word: usize, value: u64, is_trailed: bool) {
        let words = &mut self.words[self.running.0 as usize];
        if word >= words.len() {
            words.resize(word + 1, 0);
        }
        let old = std::mem::replace(&mut words[word], value);
        if old != value && is_trailed {
            self.overwritten.push((self.running.0, word as u32, old));
        }
    }

    #[inline]
    pub fn post(&mut self, number: u32, position: u32) {
        let inbox = &mut self.inboxes[number as usize];
        if !std::mem::replace(&mut inbox.is_queued[position as usize], true) {
            inbox.positions.push_back(position);
            if !std::mem::replace(&mut inbox.is_listed, true) {
                self.listed.push(number);
            }
        }
    }

    pub fn post_all(&mut self, inbox: u32) {
        (0..self.inboxes[inbox as usize].is_queued.len() as u32).for_each(|position| self.post(inbox, position));
    }

    #[inline]
    pub fn take_change(&mut self) -> Option<usize> {
        let inbox = &mut self.inboxes[self.running.1 as usize];
        let position = inbox.positions.pop_front()? as usize;
        inbox.is_queued[position] = false;
        Some(position)
    }

    pub fn mark(&self) -> usize {
        self.overwritten.len()
    }

    #[inline]
    pub fn undo_to(&mut self, mark: usize) {
        for (propagator, word, old) in self.overwritten.drain(mark..).rev() {
            self.words[propagator as usize][word as usize] = old;
        }
        while let Some(number) = self.listed.pop() {
            let Inbox { positions, is_queued, is_listed } = &mut self.inboxes[number as usize];
            positions.drain(..).for_each(|position| is_queued[position as usize] = false);
            *is_listed = false;
        }
    }

    pub fn commit(&mut self) {
        self.overwritten.clear();
    }

    pub fn restore(&mut self, earlier: &Memory) {
        self.undo_to(0);
        self.words.clone_from(&earlier.words);
    }
}
