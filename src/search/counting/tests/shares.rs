//! Shares and cubes neither lose a solution nor count one twice.

use crate::search::counting::cubes::{Part, cubes};
use crate::{Limits, Loader, Registry, Search, Solver};

const SOURCES: [(&str, u128); 4] = [
    ("var q[1..8] in 1..8; all_different(q); different_diagonals(q)", 92),
    ("var x, y in 0..99; hidden var h in 0..9; x + y <= h; var free in 1..3", 165),
    ("var x, y in 1..3", 9),
    ("var x in 1..1", 1),
];

#[test]
fn shares_add_up() {
    for (source, expected) in SOURCES {
        let model = Loader::new(&Registry::standard()).text(source).unwrap();
        for search in [Search::Auto, Search::Propagate, Search::Learn, Search::Forward] {
            let solver = Solver::new(&model).search(search).threads(2);
            for count in [2, 5] {
                let share = |number| solver.count_part(Part { number, count }, &|_| {}).unwrap().exact().unwrap();
                assert_eq!((0..count).map(share).sum::<u128>(), expected, "{source} under {search:?}");
            }
        }
    }
}

#[test]
fn each_solution_lies_in_one_cube() {
    for (source, _) in SOURCES {
        let model = Loader::new(&Registry::standard()).text(source).unwrap();
        let solver = Solver::new(&model);
        let plan = solver.plan().unwrap();
        let cubes = cubes(plan, 40, &Limits::default()).unwrap();
        for solution in solver.solutions() {
            let mut domains = plan.engine.domains.clone();
            for (&view, value) in plan.views.iter().zip(solution.unwrap().values) {
                domains.fix(view, value).unwrap();
            }
            assert_eq!(cubes.iter().filter(|cube| cube.iter().all(|&atom| domains.is_true(atom))).count(), 1);
        }
    }
}
