//! The propagators that are waiting to run: cheap ones first, and else in the order woken.

use std::collections::VecDeque;

use super::propagator::Cost;

/// A propagator, and the `Wake` flags that it asks for.
pub(super) type Subscriber = (u32, u8);

#[derive(Clone)]
pub(super) struct Agenda {
    is_waiting: Vec<bool>,
    /// The first `woken_count` are still to be sorted into the queues. There is room for one more.
    woken: Vec<u32>,
    woken_count: usize,
    queues: [VecDeque<u32>; 3],
}

impl Agenda {
    pub fn with_all(costs: &[Cost]) -> Agenda {
        let (count, queues) = (costs.len(), Default::default());
        Agenda { is_waiting: vec![true; count], woken: (0..=count as u32).collect(), woken_count: count, queues }
    }

    /// Who wakes is as good as random, so the loop writes every entry and has no branch to mispredict.
    #[inline]
    pub fn wake(&mut self, subscribers: &[Subscriber], raised: u8, except: u32) {
        let (is_waiting, woken, mut count) = (&mut self.is_waiting[..], &mut self.woken[..], self.woken_count);
        for &(id, wanted) in subscribers {
            let wakes = (wanted & raised != 0) & (id != except) & !is_waiting[id as usize];
            is_waiting[id as usize] |= wakes;
            woken[count] = id;
            count += usize::from(wakes);
        }
        self.woken_count = count;
    }

    #[inline]
    pub fn next(&mut self, costs: &[Cost]) -> Option<u32> {
        for &id in &self.woken[..std::mem::take(&mut self.woken_count)] {
            self.queues[costs[id as usize] as usize].push_back(id);
        }
        self.queues.iter_mut().find_map(VecDeque::pop_front).inspect(|&id| self.is_waiting[id as usize] = false)
    }

    pub fn clear(&mut self) {
        let woken = self.woken[..std::mem::take(&mut self.woken_count)].iter().copied();
        for id in woken.chain(self.queues.iter_mut().flat_map(|queue| queue.drain(..))) {
            self.is_waiting[id as usize] = false;
        }
    }
}
