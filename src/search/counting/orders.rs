//! Orders of the variables that may keep the frontier narrow. Trials choose among them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::meter::{Meter, Metered};
use super::network::Network;
use super::tree::Tree;

/// A larger neighbourhood says nothing of what is near what.
const LARGEST_NEIGHBOURHOOD: usize = 64;
/// The minimum-degree rule stops linking neighbours at this degree, where no order would do.
const HIGHEST_DEGREE: usize = 48;
/// What opening a neighbourhood adds to a variable's score.
const OPENING: i64 = 1 << 12;
const AXES: usize = 3;
const WORK_PER_LINK: usize = 24;

/// Distinct orders, the plainest first.
pub(super) fn candidates(network: &Network, meter: &mut Meter<'_>) -> Metered<Vec<Vec<usize>>> {
    let graph = Neighbourhoods::new(network);
    let links: usize = graph.members.iter().map(|members| members.len().pow(2)).sum();
    meter.afford((links + network.variables.len() * AXES) * WORK_PER_LINK)?;
    let mut orders: Vec<Vec<usize>> = (0..AXES).map(|axis| along_axis(network, axis)).collect();
    orders.extend([(0..network.variables.len()).collect(), graph.as_mentioned()]);
    orders.extend([0, OPENING / 2].map(|pull| graph.sloan(pull)));
    orders.push(graph.minimum_degree(meter)?);
    let mut distinct = Vec::new();
    for order in orders {
        if !distinct.contains(&order) {
            distinct.push(order);
        }
    }
    Ok(distinct)
}

/// All arrays interleaved, slice by slice.
fn along_axis(network: &Network, axis: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..network.variables.len()).collect();
    order.sort_by_key(|&variable| {
        let coordinates = &network.variables[variable].coordinates;
        (coordinates.get(axis), coordinates)
    });
    order
}

struct Neighbourhoods<'a> {
    members: Vec<&'a Vec<usize>>,
    /// By variable, the neighbourhoods that it is in.
    around: Vec<Vec<usize>>,
}

impl Neighbourhoods<'_> {
    fn new(network: &Network) -> Neighbourhoods<'_> {
        let is_local = |members: &&Vec<usize>| (2..=LARGEST_NEIGHBOURHOOD).contains(&members.len());
        let members: Vec<_> = network.neighbourhoods.iter().filter(is_local).collect();
        let mut around = vec![Vec::new(); network.variables.len()];
        for (group, members) in members.iter().enumerate() {
            members.iter().for_each(|&variable| around[variable].push(group));
        }
        Neighbourhoods { members, around }
    }

    fn neighbours(&self, variable: usize) -> impl Iterator<Item = usize> {
        self.around[variable].iter().flat_map(|&group| self.members[group]).copied()
    }

    /// As the rules first mention them.
    fn as_mentioned(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.around.len()).collect();
        order.sort_by_key(|&variable| self.around[variable].first().unwrap_or(&usize::MAX));
        order
    }

    /// The variables that `start` reaches, breadth first, each with its distance.
    fn flood(&self, start: usize) -> Vec<(usize, i64)> {
        let (mut reached, mut seen) = (vec![(start, 0)], BTreeSet::from([start]));
        let mut next = 0;
        while let Some(&(variable, distance)) = reached.get(next) {
            reached.extend(
                self.neighbours(variable).filter(|&other| seen.insert(other)).map(|other| (other, distance + 1)),
            );
            next += 1;
        }
        reached
    }

    /// From one far end of the graph, takes the variable that opens the fewest neighbourhoods and does
    /// most to close others. `pull` favours those near the start. After Sloan, "An algorithm for profile
    /// and wavefront reduction of sparse matrices", 1986.
    fn sloan(&self, pull: i64) -> Vec<usize> {
        let mut left: Vec<usize> = self.members.iter().map(|members| members.len()).collect();
        let (mut order, mut is_placed) = (Vec::new(), vec![false; self.around.len()]);
        let (mut scores, mut distances) = (vec![0; self.around.len()], vec![0; self.around.len()]);
        for seed in 0..self.around.len() {
            if is_placed[seed] {
                continue;
            }
            let far_end = |from: usize| self.flood(from).last().map_or(from, |last| last.0);
            let start = far_end(far_end(seed));
            for (variable, distance) in self.flood(start) {
                distances[variable] = distance;
                scores[variable] = pull * distance + OPENING * self.around[variable].len() as i64;
            }
            let mut queue = BinaryHeap::from([Reverse((scores[start], 0, start))]);
            while let Some(Reverse((_, _, variable))) = queue.pop() {
                if std::mem::replace(&mut is_placed[variable], true) {
                    continue;
                }
                order.push(variable);
                for &group in &self.around[variable] {
                    let members = self.members[group];
                    let worth =
                        |left: usize| if left == members.len() { OPENING } else { -OPENING / left.max(1) as i64 };
                    let change = worth(left[group] - 1) - worth(left[group]);
                    left[group] -= 1;
                    for &other in members.iter().filter(|&&other| !is_placed[other]) {
                        scores[other] += change;
                        queue.push(Reverse((scores[other], distances[other], other)));
                    }
                }
            }
        }
        order
    }

    /// Separators first, so that the rest falls into components: the reverse of eliminating the variable
    /// of least degree each time. It lists each subtree whole, which keeps it narrow even if some global
    /// constraint links them.
    fn minimum_degree(&self, meter: &mut Meter<'_>) -> Metered<Vec<usize>> {
        let others = |variable| self.neighbours(variable).filter(|&other| other != variable).collect();
        let mut links: Vec<BTreeSet<usize>> = (0..self.around.len()).map(others).collect();
        let mut queue: BTreeSet<(usize, usize)> = links.iter().map(BTreeSet::len).zip(0..).collect();
        let mut order = Vec::new();
        while let Some((degree, variable)) = queue.pop_first() {
            order.push(variable);
            meter.spend(degree * degree.min(HIGHEST_DEGREE) * WORK_PER_LINK / 4)?;
            let neighbours = std::mem::take(&mut links[variable]);
            for &neighbour in &neighbours {
                queue.remove(&(links[neighbour].len(), neighbour));
                links[neighbour].remove(&variable);
                if degree <= HIGHEST_DEGREE {
                    links[neighbour].extend(neighbours.iter().filter(|&&other| other != neighbour));
                }
                queue.insert((links[neighbour].len(), neighbour));
            }
        }
        order.reverse();
        Ok(Tree::new(&order, self.members.iter().copied()).nodes.iter().map(|node| node.variable).collect())
    }
}
