//! The propagators that are waiting to run, cheap ones first.
//!
//! Up to 64 propagators of one cost form a *team*, with a bit each. A change wakes all of a team's
//! subscribers in one operation, and teams take turns in the order woken.

use std::collections::VecDeque;

use super::event::Wake;
use super::propagator::Cost;

/// The members of one team that watch a variable, for each of the flags of `Wake`.
#[derive(Clone)]
pub(super) struct Subscription {
    team: u32,
    members: [u64; 4],
}

#[derive(Clone)]
struct Team {
    /// The propagator at bit 0.
    first: u32,
    cost: Cost,
    waiting: u64,
    /// The members that are not entailed.
    active: u64,
}

#[derive(Clone, Default)]
struct Queue {
    teams: VecDeque<u32>,
    /// The team whose turn it is, and the members that are still to run in it.
    turn: (u32, u64),
}

#[derive(Clone, Default)]
pub(super) struct Agenda {
    teams: Vec<Team>,
    queues: [Queue; 3],
    /// The team and the bit of the propagator that ran last.
    last: (u32, u64),
    /// The entailed propagators: the level at which each retired, its team and its bit.
    retired: Vec<(usize, u32, u64)>,
}

impl Agenda {
    /// Adds the next propagator, as waiting.
    pub fn add(&mut self, id: u32, cost: Cost) {
        if self.teams.last().is_none_or(|team| team.cost != cost || id - team.first == 64) {
            self.teams.push(Team { first: id, cost, waiting: 0, active: u64::MAX });
        }
        let team = self.teams.len() - 1;
        if self.teams[team].waiting == 0 {
            self.queues[cost as usize].teams.push_back(team as u32);
        }
        self.last = (team as u32, 1 << (id - self.teams[team].first));
        self.teams[team].waiting |= self.last.1;
    }

    /// Puts the propagator that was added last among a variable's subscribers.
    pub fn subscribe(&self, subscriptions: &mut Vec<Subscription>, wake: Wake) {
        let (team, bit) = self.last;
        let known = subscriptions.pop_if(|latest| latest.team == team).map_or([0; 4], |latest| latest.members);
        let members = std::array::from_fn(|flag| known[flag] | bit & every(wake as u8, flag));
        // Most variables of a large model have a subscription or two.
        if subscriptions.len() < 2 {
            subscriptions.reserve_exact(1);
        }
        subscriptions.push(Subscription { team, members });
    }

    /// Wakes those that ask for one of the `raised` flags; the one that ran last only if `again`.
    #[inline]
    pub fn wake(&mut self, subscriptions: &[Subscription], raised: u8, again: bool) {
        let spared = if again { 0 } else { self.last.1 };
        for Subscription { team: number, members } in subscriptions {
            let asking = (0..4).fold(0, |all, flag| all | members[flag] & every(raised, flag));
            let team = &mut self.teams[*number as usize];
            let woken = asking & team.active & !std::hint::select_unpredictable(*number == self.last.0, spared, 0);
            if (team.waiting == 0) & (woken != 0) {
                self.queues[team.cost as usize].teams.push_back(*number);
            }
            team.waiting |= woken;
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<u32> {
        for Queue { teams, turn } in &mut self.queues {
            while turn.1 == 0
                && let Some(number) = teams.pop_front()
            {
                *turn = (number, std::mem::take(&mut self.teams[number as usize].waiting));
            }
            if turn.1 != 0 {
                let (team, bit) = (&mut self.teams[turn.0 as usize], turn.1 & turn.1.wrapping_neg());
                (turn.1, team.waiting, self.last) = (turn.1 ^ bit, team.waiting & !bit, (turn.0, bit));
                return Some(team.first + bit.trailing_zeros());
            }
        }
        None
    }

    /// The propagator that ran last wakes no more, until search steps back from this level.
    #[inline]
    pub fn retire(&mut self, level: usize) {
        let (team, bit) = self.last;
        self.teams[team as usize].active &= !bit;
        if level > 0 {
            self.retired.push((level, team, bit));
        }
    }

    /// Makes every retirement last.
    pub fn commit(&mut self) {
        self.retired.clear();
    }

    /// Leaves nothing waiting, and brings back those that retired above `level`.
    pub fn undo_to(&mut self, level: usize) {
        while let Some((_, team, bit)) = self.retired.pop_if(|retired| retired.0 > level) {
            self.teams[team as usize].active |= bit;
        }
        for Queue { teams, turn } in &mut self.queues {
            teams.drain(..).for_each(|number| self.teams[number as usize].waiting = 0);
            turn.1 = 0;
        }
    }
}

/// Every member if this one of the flags is set, and else none.
#[inline(always)]
fn every(flags: u8, flag: usize) -> u64 {
    u64::from(flags >> flag & 1).wrapping_neg()
}
