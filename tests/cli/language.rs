use crate::{count, csp, refused};

#[test]
fn statements_run_on_where_they_should() {
    assert_eq!(count("var x in 1..9\nx ==\n  # why\n  1 +\n 2 or (x\n == 4)"), 2);
    assert_eq!(count("var x in 1..9\nif x > 4\n  then x == 9\n  else x < 3"), 3);
    assert_eq!(count("var x in 1..9\nif false { x == 1 }\nelse if true { x < 4 }\nelse { x == 1 }"), 3);
    assert_eq!(count("\u{feff}var x in 1..3\r\nx != 2\r\n"), 2);
}

#[test]
fn soft_keywords_are_names_too() {
    assert_eq!(count("var grid[1..2, 1..2] in 1..2\nfor v in grid { v == 1 }"), 1);
    assert_eq!(count("var x in 1..9\nfor v in grid { 1 2 } { x != v }"), 7);
    assert_eq!(
        count("var show[1..2], set, rule, given, use in 1..2\nshow[1] == 1\nset == rule\ngiven - 1 == 0\nuse = 2"),
        4
    );
}

#[test]
fn operators_bind_as_documented() {
    let facts = "-2 ^ 2 == -4; 2 ^ 3 ^ 2 == 512; false -> false -> false; not 1 == 2; [1] ++ 2..3 == [1, 2, 3]; \
                 -7 div 2 == -4; 7 mod -2 == -1; (1, 2) + (1, 1) == (2, 3); 1 < 2 <= 2; true xor true or true";
    assert_eq!(count(facts), 1);
    facts.split(';').for_each(|fact| assert_eq!(count(&format!("not ({fact})")), 0, "{fact}"));
}

#[test]
fn the_library_on_constants() {
    let facts = [
        "neighbours(g, (1, 1)) == [2, 4]",
        "touching(g, (1, 1)) == [2, 4, 5]",
        "windows(g, 2, 2) == [[1, 2, 4, 5], [2, 3, 5, 6]]",
        "regions(g, [[7, 8, 7], [8, 8, 8]])[1] == [1, 3]",
        "ray(g, (1, 1), (0, 1), [[blank, blank, 1], [1, 1, 1]]) == [2]",
        "rotate(g) == [[4, 1], [5, 2], [6, 3]]",
        "mirror(g)[1, ..] == [3, 2, 1] and transpose(g)[3, 1] == 3",
        "get(g, (0, 1), 9) == 9 and cells(g)[2, 3] == (2, 3)",
        "split(\"16\\7\", \"\\\") == [16, 7] and number_in(\"24*\") == 24 and text_in(\"24*\") == \"*\"",
        "region_sum([[1, 1, 2], [2, 1, 1]], g, (1, 1)) == 14",
    ];
    for fact in facts {
        assert_eq!(count(&format!("let g = grid {{\n123\n456\n}}\n{fact}")), 1, "{fact}");
    }
}

#[test]
fn names_are_scoped_lexically() {
    assert_eq!(count("let k = 2\ndef f(x) = x + k\nvar x in 1..9\nfor k in [5] { f(x) == 4; x == 2 }"), 1);
    assert_eq!(count("def sum(x) = 7\ndef fact(n) = if n == 0 then 1 else n * fact(n - 1)\nfact(3) + 1 == sum(0)"), 1);
    assert_eq!(count("use eight_queens\nlet n = 3\nqueen[1] == n - 2"), 4);
    refused("for i in 1..2 { let j = i }\nj == 1", "unknown name `j`");
}

#[test]
fn settings_win_from_the_outside_in() {
    let source = "use eight_queens\nlet k = 2\nset n = k * 3";
    assert_eq!(count(source), 4);
    assert_eq!(csp("count - --set n=5", source).out, "10\n");
    refused("use sudoku\nset box = n", "a `set` sees only");
    refused("use sudoku\nset boxx = 2", "did you mean `box`?");
}

#[test]
fn clue_parameters_take_their_array_s_shape() {
    assert_eq!(csp("count sudoku --no-clues --set box=2", "").out, "288\n");
    assert_eq!(csp("count slitherlink --no-clues --set clues=blanks(3,3)", "").out, "213\n");
}

#[test]
fn constant_faults_are_errors_and_variable_ones_are_false() {
    refused("var x in 1..3\nx div 0 == 1", "divides by zero");
    refused("var x in 1..3\nx == blank", "cannot compare");
    refused("var x in 0..4000000000\nx * x * x > 0", "64-bit");
    assert_eq!(count("var x in 0..2\n2 div x != 5"), 2);
    assert_eq!(count("var x in 1..3\nfalse and 1 / 0 == 1 or x == 1"), 1);
}
