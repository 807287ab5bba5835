//! The graph propagators go through the harness. `tests/cases/graphs` holds their meaning to known counts.

use crate::constraints::tests::{constraints, function};

/// A graph that is no grid, with a double edge and an edge from a node to itself.
const GRAPH: &str = "use graphs; var e[1..9] in bool
let g = subgraph([(1, 2), (2, 3), (3, 1), (3, 4), (4, 5), (5, 6), (6, 4), (6, 4), (2, 2)], e)";

#[test]
fn connectivity() {
    for call in ["connected(g)", "connected(g, 3)", "connected(g, 5)"] {
        constraints(&format!("var g[1..3, 1..3] in bool; {call}"), |harness| harness.values(0..=1));
    }
}

#[test]
fn loops() {
    for call in ["single_loop", "connected_edges"] {
        let source = format!("var across[1..2, 1..3], down[1..1, 1..4] in bool; {call}(across, down)");
        constraints(&source, |harness| harness.values(0..=1));
    }
}

#[test]
fn region_sum() {
    let source = "var g[1..2, 1..3] in 0..2; region_sum(g, 1, (1, 2)) == 2";
    for weights in [1..=1, 0..=2, -1..=1] {
        function(source, |harness| {
            let harness = harness.values(weights.clone()).values_at(12, 0..=5);
            (0..6).fold(harness, |harness, cell| harness.values_at(cell, 1..=3))
        });
    }
}

#[test]
fn edges_of_any_graph() {
    for call in ["single_loop(g)", "connected_edges(g)", "reachable(g, [1, 5])"] {
        constraints(&format!("{GRAPH}\n{call}"), |harness| harness.values(0..=1));
    }
}

#[test]
fn acyclic_prunes_all_that_it_can() {
    let source = "use graphs; var across[1..3, 1..2], down[1..2, 1..3] in bool; acyclic(lattice(across, down))";
    assert_eq!(constraints(source, |harness| harness.values(0..=1)).missed, 0);
    constraints(&format!("{GRAPH}\nacyclic(g)"), |harness| harness.values(0..=1));
}

#[test]
fn nodes_joined_by_passages() {
    let graph =
        "var x[1..5], e[1..4] in bool; let g = [(1, 2, e[1]), (2, 3), (3, 4, e[2]), (4, 5, e[3]), (5, 2, e[4])]";
    for call in ["connected(x, g)", "connected(x, g, 3)"] {
        constraints(&format!("{graph}; {call}"), |harness| harness.values(0..=1));
    }
}

#[test]
fn division() {
    let source = "var e[1..4] in bool; var size[1..4] in 1..4
        division([(1, 2, e[1]), (2, 3, e[2]), (3, 1, e[3]), (3, 4, e[4])], size)";
    for sizes in [1..=4, 2..=2, 0..=11] {
        constraints(source, |harness| {
            // It takes this many rounds to meet an edge that shares its variable with a size in a telling way.
            (0..4).fold(harness.rounds(crate::testing::scaled(900)).values(sizes.clone()), |all, edge| {
                all.values_at(edge, 0..=1)
            })
        });
    }
}
