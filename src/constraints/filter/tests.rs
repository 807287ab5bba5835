//! Each filter beside brute force, on random words.

use std::ops::Range;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Diagram, DistinctSum, Edge, Filter, Rule, Workspace};
use crate::engine::bits;

const ROUNDS: u64 = 1500;

/// Up to four of the first few values for each cell.
fn random_words(cells: usize, values: u32, random: &mut ChaCha8Rng) -> Vec<u64> {
    let mut word = || (0..random.random_range(1..=4)).fold(0, |all, _| all | 1 << random.random_range(0..values));
    (0..cells).map(|_| word()).collect()
}

/// Every way to give the cells values that differ within each group.
fn assignments(words: &[u64], groups: &[Range<usize>]) -> Vec<Vec<usize>> {
    let mut found = vec![Vec::new()];
    for (cell, &word) in words.iter().enumerate() {
        let first = groups.iter().find(|group| group.contains(&cell)).map_or(cell, |group| group.start);
        let longer = |values: &Vec<usize>| {
            let free = bits::ones(word).filter(|value| !values[first..].contains(value));
            free.map(|value| [&values[..], &[value]].concat()).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(longer).collect();
    }
    found
}

/// Checks that a rule keeps every solution and decides fixed words. Returns the values that it
/// removed, and those that it left without a solution.
fn check(rule: Rule, words: &[u64], groups: &[Range<usize>], holds: impl Fn(&[usize]) -> bool) -> (u32, u32) {
    let (filter, mut workspace) = (Filter { cells: Vec::new(), rule }, Workspace::default());
    let (solutions, others): (Vec<_>, Vec<_>) =
        assignments(words, groups).into_iter().partition(|values| holds(values));
    for values in solutions.iter().take(3).chain(others.iter().take(3)) {
        workspace.words = values.iter().map(|value| 1 << value).collect();
        assert_eq!(filter.narrow(&mut workspace).is_some(), holds(values), "{values:?}");
    }
    workspace.words = words.to_vec();
    let Some(required) = filter.narrow(&mut workspace) else {
        assert_eq!(solutions.first(), None, "{words:?}");
        return (1, 0);
    };
    let mut supported = vec![0u64; words.len()];
    for values in &solutions {
        supported.iter_mut().zip(values).for_each(|(word, value)| *word |= 1 << value);
        assert!(bits::ones(required.values).all(|value| values[required.cells.clone()].contains(&value)), "{words:?}");
    }
    let (mut removed, mut missed) = (0, 0);
    for ((given, kept), supported) in words.iter().zip(&workspace.words).zip(supported) {
        assert!(*kept != 0 && kept & !given == 0 && supported & !kept == 0, "{words:?}");
        (removed, missed) = (removed + (given ^ kept).count_ones(), missed + (kept ^ supported).count_ones());
    }
    (removed, missed)
}

#[test]
fn sums() {
    let mut removed = 0;
    for mut random in (0..ROUNDS).map(ChaCha8Rng::seed_from_u64) {
        let (mut shape, mut groups, mut factors) = (Vec::new(), Vec::new(), Vec::new());
        for most in [4, 2, 1].into_iter().take(random.random_range(1..=3)) {
            let (factor, length) = (*[1, 1, -1, -1, 2, -3].choose(&mut random).unwrap(), random.random_range(1..=most));
            shape.push((factor, length));
            groups.push(factors.len()..factors.len() + length);
            factors.resize(factors.len() + length, factor);
        }
        let words = random_words(factors.len(), *[5, 9, 12, 32].choose(&mut random).unwrap(), &mut random);
        let total = |values: &[usize]| values.iter().zip(&factors).map(|(&value, factor)| value as i64 * factor).sum();
        let near: i64 = assignments(&words, &groups).choose(&mut random).map_or(0, |values| total(values));
        let low = near + random.random_range(-1..=1);
        let high = low + [0, 0, 0, 2, 99].choose(&mut random).unwrap();
        let rule = Rule::Sum(DistinctSum::new(shape, low, high));
        removed += check(rule, &words, &groups, |values| (low..=high).contains(&total(values))).0;
    }
    assert!(u64::from(removed) > ROUNDS);
}

/// A diagram for: each value is within `gap` of the one before.
fn staircase(cells: usize, values: u32, gap: u32) -> Diagram {
    let (mut diagram, mut below) = (Diagram::new(), vec![0; values as usize]);
    let edges = |targets: &[u32], range: Range<u32>| {
        range.map(|value| Edge { values: 1 << value, target: targets[value as usize] }).collect::<Vec<_>>()
    };
    for _ in 1..cells {
        let near = |value: u32| value.saturating_sub(gap)..values.min(value + gap + 1);
        below = (0..values).map(|value| diagram.add_node(&edges(&below, near(value)))).collect();
    }
    diagram.add_node(&edges(&below, 0..values));
    diagram
}

#[test]
fn diagrams_are_domain_consistent_up_to_six_values() {
    for mut random in (0..ROUNDS).map(ChaCha8Rng::seed_from_u64) {
        let (cells, values, gap) =
            (random.random_range(3..=7), random.random_range(4..=10), random.random_range(1..=4));
        let (words, distinct_from) = (random_words(cells, values, &mut random), random.random_range(0..=2));
        let rule = Rule::Diagram { diagram: Arc::new(staircase(cells, values, gap)), distinct_from };
        let holds = |values: &[usize]| values.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= gap as usize);
        let group = distinct_from..cells;
        let (_, missed) = check(rule, &words, std::slice::from_ref(&group), holds);
        // Fixed cells that clash are for the all-different to find.
        let fixed: Vec<u64> = words[group].iter().copied().filter(|&word| bits::is_single(word)).collect();
        let clash = fixed.iter().fold(0, |all, word| all | word).count_ones() as usize != fixed.len();
        assert!(missed == 0 || values > 6 || clash, "{words:?}");
    }
}
