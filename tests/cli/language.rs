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

#[test]
fn newer_words_are_names_too() {
    assert_eq!(count("var prefer[1..2], table, list, advise in 1..2\nprefer[1] == 1\ntable == list\nadvise > 1"), 4);
    assert_eq!(count("def prefer(a) = a > 1\ndef read(a) = a\nvar x in 1..3\nprefer(read(x))"), 2);
}

#[test]
fn a_where_on_variables_means_what_it_says() {
    let values = || (0..64).map(|code| [code % 4, code / 4 % 4, code / 16]);
    type Meaning = fn(Vec<u64>) -> bool;
    let cases: [(&str, Meaning); 6] = [
        ("sum(v for v in x where v > 1) == 5", |large| large.iter().sum::<u64>() == 5),
        ("sum(2 for v in x where v > 1) == 4", |large| large.len() == 2),
        ("sum(6 div v for v in x where v > 1) == 5", |large| large.iter().map(|v| 6 / v).sum::<u64>() == 5),
        ("count(v < 3 for v in x where v > 1) == 1", |large| large.iter().filter(|&&v| v < 3).count() == 1),
        ("all(v == 3 for v in x where v > 1)", |large| large.iter().all(|&v| v == 3)),
        ("any(v + w == 5 for v in x where v > 1, w in x where w > v)", |large| {
            large.contains(&2) && large.contains(&3)
        }),
    ];
    for (rule, holds) in cases {
        let expected = values().filter(|x| holds(x.iter().copied().filter(|&v| v > 1).collect())).count();
        assert_eq!(count(&format!("var x[1..3] in 0..3\n{rule}")), expected as u64, "{rule}");
    }
    refused("var x[1..3] in 0..3\nmax(v for v in x where v > 1) == 2", "must be constant");
}

#[test]
fn any_list_indexes_an_array() {
    assert_eq!(count("let t[k in [2, 3, 7]] = k * k\nvar i in 0..9\nt[i] > 4 and t[7] == 49"), 2);
    assert_eq!(count("var x[[(1, 2), (4, 4)]] in 1..3\nx[(1, 2)] < x[4, 4]"), 3);
    assert_eq!(
        count("enum E { a, b, c }\nlet t[k in [\"c\", \"a\"]] = k == \"a\"\nvar e in E\nt[e] == 1 and e == a"),
        1
    );
    assert_eq!(count("let t = [(n: \"a\", w: 1), (n: \"b\", w: 5)]\nvar i in 1..2\nt[i].w > 2 and i == 2"), 1);
    refused("var x[[2, 3, 7]] in 1..3\nx[4] == 1", "runs over [2, 3, 7]");
    refused("var x[[2, 7, 2]] in 1..3", "occurs twice");
}

#[test]
fn an_enum_is_made_of_any_names() {
    let names = "enum N = [\"Ann Lee\", \"Zoë\", 7]\nvar x in N\n";
    assert_eq!(count(&format!("{names}x > N(\"Ann Lee\") and x != N(7)")), 1);
    refused(&format!("{names}x == N(\"Zoe\")"), "did you mean `Zoë`?");
    assert_eq!(count(&format!("{names}x > N(\"ZOË\")")), 1);
    refused("enum N = [\"ab\", \"aB\"]\nN(\"AB\") == N[1]", "has no value");
    refused("enum N = [\"a\", \"a\"]", "repeats");
    let outcome = csp("count -", format!("{names}for n in N where n == \"Zoë\" {{ x == n }}"));
    assert_eq!((outcome.out.as_str(), outcome.err.matches("text never equals").count()), ("3\n", 1));
}

#[test]
fn sorting_roots_and_primes() {
    let facts = "sort([3, 1, 2]) == [1, 2, 3] and sort([\"a\", \"b\"], [2, 1]) == [\"b\", \"a\"] \
                 and unique([2, 1, 2]) == [2, 1] and isqrt(24) == 4 and parts(\"a b, 3\") == [\"a b\", 3] \
                 and is_prime(2 ^ 61 - 1) and not is_prime(3215031751) and (not [true, false]) == [false, true]";
    assert_eq!(count(facts), 1);
    assert_eq!(count("var x[1..5] in 1..3\nsort(x) == [1, 1, 2, 3, 3]"), 30);
    assert_eq!(count("var x in -5..100\nis_prime(x)"), 25);
    assert_eq!(count("var x in -5..100\nisqrt(x) <= 3"), 16);
}

#[test]
fn a_show_may_treat_variables_as_constants() {
    let shown = |show: &str| csp("solve - --all", format!("var x in 1..2\nlet y = 3 * x\n{show}"));
    let out = shown("show \"{x} of {y}: {[i for i in 1..y where i > 4]}{if x == 1 then y else x}.\"").out;
    assert!(out.contains("1 of 3: 3.\n") && out.contains("2 of 6: 5, 62.\n"), "{out}");
    let out = shown("for i in 1..2 { hidden var h in i..i; show \"h is {h}\" }").out;
    assert_eq!(out.matches("h is 1\nh is 2\n").count(), 2, "{out}");
    assert!(shown("show \"{nothing}\"").out.contains("{nothing}"));
    refused("var x in 1..2\nshow [z for i in 1..2 where x == 2]", "unknown name `z`");
    refused("var x[1..2] in 1..2\nshow x[3]", "runs over 1..2");
}

#[test]
fn habits_from_other_languages_get_our_spelling() {
    let habits = [
        ("constraint x[1] < 2;", "constraint by itself"),
        ("forall(i in 1..3)(x[i] > 1)", "for i in 1..n {"),
        ("x[1] > 1 /\\ x[2] > 1", "write `and`"),
        ("x[1] > 1 & x[2] > 1", "write `and`"),
        ("count(x, 3) == 1", "count(x == value for x in xs)"),
        ("for i in range(3) { x[i] > 1 }", "write `1..n`"),
        ("sum(v for v in x if v > 1) == 2", "write `where`"),
        ("solve minimize x[1];", "write `minimize cost`"),
    ];
    habits.iter().for_each(|(habit, advice)| refused(&format!("var x[1..3] in 1..3\n{habit}"), advice));
}

#[test]
fn a_cage_without_an_operation_is_a_sum_unless_any_may_serve() {
    let source = "use kenken\nset cages = grid {\naab\ncdb\ncdd\n}\nset clues = grid {\n2.3\n16.\n...\n}";
    let strict = csp("count -", source);
    assert!(strict.out == "0\n" && strict.err.contains("--set any_operation=true"), "{}", strict.err);
    let loose = csp("count - --set any_operation=true", source);
    assert_eq!((loose.out.as_str(), loose.err.as_str()), ("2\n", ""));
}

#[test]
fn a_value_is_reused_only_while_its_names_mean_the_same() {
    let facts = [
        "def f(n) = if n == 0 then [] else [n] ++ f(n - 1) ++ [n]\nfor i in 1..2 { f(2) == [2, 1, 1, 2] }",
        "for i in 1..20 { def g() = i; for j in 1..3 { [g()] == [i] and g() == i } }",
        "for i in 1..3 { for j in 1..3 { let k = i * j; sum([k]) == i * j } }",
        "for i in 1..3 { enum E = [i]; for j in 1..2 { position(E, E(i)) == 1 } }",
    ];
    facts.iter().for_each(|fact| assert_eq!(count(fact), 1, "{fact}"));
    assert_eq!(count("var x[1..2] in 1..3\nfor i in 1..2 { hidden var h in 1..3; sum([h]) == i; x[i] == h }"), 1);
}
