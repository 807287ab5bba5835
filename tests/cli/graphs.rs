//! Graphs, shapes and the grid genres, held to published counts and to other ways of saying the same.

use crate::csp;

fn count(source: &str) -> String {
    let outcome = csp("count -", format!("use pencil; use shapes\n{source}"));
    assert_eq!(outcome.code, 0, "{source}\n{}", outcome.err);
    outcome.out.trim().to_owned()
}

fn complete(n: usize, rule: &str) -> String {
    count(&format!(
        "let pairs = [(p, q) for p in 1..{n}, q in p + 1..{n}]; var e[1..length(pairs)] in bool
        let g = subgraph(pairs, e); {rule}"
    ))
}

fn lattice(height: usize, width: usize, rule: &str) -> String {
    count(&format!(
        "var across[1..{height}, 1..{width} - 1], down[1..{height} - 1, 1..{width}] in bool
        let (g, board) = (lattice(across, down), cells(blanks({height}, {width}))); {rule}"
    ))
}

#[test]
fn complete_graphs_agree_with_the_oeis() {
    assert_eq!(complete(5, "tree(g) and count(e) == 4"), "125", "A000272");
    assert_eq!(complete(5, "acyclic(g)"), "291", "A001858");
    assert_eq!(complete(5, "single_loop(g)"), "37", "A002807");
    assert_eq!(complete(5, "reachable(g, 1..5)"), "728", "A001187");
    assert_eq!(complete(5, "paths(g, [(1, 2)])"), "16", "A000522");
    assert_eq!(complete(5, "not acyclic(g)"), "733");
    assert_eq!(complete(6, "all(d == 2 for d in degrees(g, 1..6))"), "70", "A001205");
    assert_eq!(complete(6, "all(degree(g, p) == 1 for p in 1..6)"), "15", "A001147");
}

#[test]
fn lattices_agree_with_the_oeis() {
    assert_eq!(lattice(3, 3, "acyclic(g) and reachable(g, board)"), "192", "A007341");
    assert_eq!(lattice(4, 4, "single_loop(g)"), "213", "A140517");
    assert_eq!(lattice(4, 4, "paths(g, [((1, 1), (4, 4))])"), "184", "A007764");
    assert_eq!(lattice(3, 3, "hidden var size[board] in 1..9; division(g, size)"), "1434", "A145835");
    assert_eq!(lattice(4, 4, "let size[p in board] = 4; division(g, size)"), "117", "A172477");
    assert_eq!(lattice(4, 4, "tiling(g, placements(whole(board), polyominoes(4)))"), "117", "A172477");
    assert_eq!(lattice(4, 4, "tiling(g, placements(whole(board), polyominoes(2)))"), "36", "A004003");
    assert_eq!(lattice(3, 3, "rectangular((across, down))"), "322", "A182275");
    assert_eq!(count("var x in 1..length(polyominoes(5))"), "63", "A001168");
    // The 13 simple loops, and two figures of eight.
    assert_eq!(lattice(3, 3, "crossing_loop(across, down)"), "15");
}

#[test]
fn other_boards() {
    let pieces = |board: &str, graph: &str| {
        count(&format!("let board = {board}; var x[cells(board)] in bool; connected(x, {graph}(board), 2)"))
    };
    assert_eq!(pieces("grid {\nxxx\nxxx\nxxx\n}", "hex_graph"), "16");
    assert_eq!(pieces("grid {\nxxx\nxxx\nxxx\n}", "king_graph"), "20");
    assert_eq!(pieces("grid {\nxxx\nx.x\nxxx\n}", "side_graph"), "8");
    assert_eq!(count("var x[1..4] in bool; connected(x, room_graph(grid {\n12\n34\n}), 3)"), "4");
    assert_eq!(count("enum Town { a, b, c }; var x[Town] in bool; connected(x, [[a, b], [b, c]])"), "7");
}

#[test]
fn the_same_shape_may_be_moved_turned_and_reflected() {
    let source = "var x[1..3, 1..3] in bool; same_shape(x, [[true, true, true], [true, false, false]])";
    assert_eq!(count(source), "16");
    assert_eq!(
        count("var x in 1..length(placements(whole(blanks(3, 3)), orientations(shape(grid {\nxxx\nx..\n}))))"),
        "16"
    );
}

#[test]
fn islands_and_division_agree_with_region_sums() {
    for clues in ["3...\n....\n...4\n....", "2..?\n....\n.3..\n....", "....\n.6..\n....\n...1"] {
        let board = format!("let clues = grid {{\n{clues}\n}}; var x[1..4, 1..4] in bool");
        let spelled_out = "let is_clue[p in cells(x)] = clues[p] != blank
            for p in cells(x) { x[p] -> region_sum(x, is_clue, p) == 1 }
            for p in clued(clues) { x[p] and (clues[p] == \"?\" or region_sum(x, 1, p) == clues[p]) }";
        let solutions: u32 = count(&format!("{board}\n{spelled_out}")).parse().unwrap();
        assert_eq!(count(&format!("{board}; islands(x, clues)")), solutions.to_string());
        // Where it does not hold, the owners add no solutions.
        let guarded = format!("{board}; var on in bool; on -> islands(x, clues); on or count(x) == 1");
        assert_eq!(count(&guarded), (solutions + 16).to_string());
    }
    // The edges of the first form cut a path of 5 into 2 and 3; the second leaves 4 places to cut.
    let ends = |first: &str, last: &str| format!("islands(whole(board), [[{first}, blank, blank, blank, {last}]], g)");
    assert_eq!(lattice(1, 5, &ends("2", "3")), "1");
    assert_eq!(lattice(1, 5, &ends("true", "true")), "4");
    // The second list goes beyond the sizes that `division` tries one by one.
    for sizes in ["[1, 2, 3]", "[1, 2, 10, 11, 12]"] {
        let board = format!("var x[1..3, 1..4] in {sizes}");
        assert_eq!(
            count(&format!("{board}; division([(p, q, x[p] == x[q]) for (p, q) in side_graph(cells(x))], x)")),
            count(&format!("{board}; for p in cells(x) {{ region_sum(x, 1, p) == x[p] }}")),
        );
    }
}

#[test]
fn a_faulty_graph_is_named() {
    let faults = [
        ("acyclic([(1, 2, 3, 4)])", "an edge is `(p, q)` or `(p, q, condition)` (edge 1)"),
        ("acyclic([(1, 2), (x[1], 2)])", "a node must be constant"),
        ("acyclic(3)", "expected a graph"),
        ("connected(x, [(1, 2), (2, 4)])", "the node 4 is no index of the array"),
        ("paths([(1, 2)], [(1, 2), (2, 3)])", "each path needs two ends of its own"),
        ("islands(x, [1, 2], [(1, 2)])", "shaped as a list of 3"),
    ];
    for (call, message) in faults {
        let outcome = csp("count -", format!("var x[1..3] in bool; {call}"));
        assert!(outcome.code == 2 && outcome.err.contains(message), "{call}: {}", outcome.err);
    }
}

#[test]
fn list_groups_and_searches() {
    let loops = csp("list loops", "").out;
    assert!(loops.starts_with("Genres: loops\n") && loops.contains("  yajilin ") && !loops.contains("  sudoku "));
    assert!(csp("list GOKIGEN", "").out.contains("  slant "));
    assert!(csp("list shapes", "").out.contains("  polyominoes(n) "));
    assert_eq!(csp("list no such thing as this zzz", "").code, 1);
}
