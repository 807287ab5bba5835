//! `csp fzn`: every built-in against brute force, then the flags, the output and the refusals.
#![cfg(feature = "cli")]

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::Command;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const BINARY: &str = env!("CARGO_BIN_EXE_csp");

struct Run {
    code: Option<i32>,
    out: String,
    errors: String,
}

fn run(flags: &[&str], source: &str) -> Run {
    let mut command = Command::new(BINARY);
    let output = command.arg("fzn").args(flags).arg("-").write_stdin(source).timeout(Duration::from_secs(60)).output();
    let output = output.unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code(), out, errors }
}

fn answer(flags: &[&str], source: &str) -> String {
    let run = run(flags, source);
    assert_eq!(run.code, Some(0), "{source}\n{}", run.errors);
    run.out
}

/// The values of each solution of a file whose outputs are single variables, sorted.
fn all_solutions(source: &str) -> Vec<Vec<i64>> {
    let out = answer(&["-a"], source);
    let mut parts: Vec<&str> = out.split("----------\n").collect();
    let last = parts.pop().unwrap();
    assert_eq!(last, if parts.is_empty() { "=====UNSATISFIABLE=====\n" } else { "==========\n" }, "{source}");
    let value = |line: &str| match line.split_once(" = ").unwrap().1.trim_end_matches(';') {
        "true" => 1,
        "false" => 0,
        number => number.parse().unwrap(),
    };
    let mut solutions: Vec<Vec<i64>> = parts.iter().map(|part| part.lines().map(value).collect()).collect();
    solutions.sort();
    solutions
}

/// A call with `I` for each integer and `B` for each Boolean, and its meaning for their values.
type Case = (&'static str, fn(&[i64]) -> bool);

fn entry(items: &[i64], index: i64) -> Option<i64> {
    items.get(usize::try_from(index - 1).ok()?).copied()
}

fn power(base: i64, exponent: i64) -> Option<i64> {
    let magnitude = base.pow(exponent.unsigned_abs() as u32);
    if exponent < 0 { 1i64.checked_div(magnitude) } else { Some(magnitude) }
}

fn distinct(values: &[i64]) -> bool {
    (0..values.len()).all(|place| !values[..place].contains(&values[place]))
}

const INTEGER_CASES: &[Case] = &[
    ("int_eq(I,I)", |v| v[0] == v[1]),
    ("int_ne(I,I)", |v| v[0] != v[1]),
    ("int_le(I,I)", |v| v[0] <= v[1]),
    ("int_lt(I,I)", |v| v[0] < v[1]),
    ("int_lin_eq([2,-3,1],[I,I,I],1)", |v| 2 * v[0] - 3 * v[1] + v[2] == 1),
    ("int_lin_ne([1,-1,2],[I,I,I],-1)", |v| v[0] - v[1] + 2 * v[2] != -1),
    ("int_lin_le([2,-3,0],[I,I,I],1)", |v| 2 * v[0] - 3 * v[1] <= 1),
    ("int_abs(I,I)", |v| v[0].abs() == v[1]),
    ("int_plus(I,I,I)", |v| v[0] + v[1] == v[2]),
    ("int_times(I,I,I)", |v| v[0] * v[1] == v[2]),
    ("int_div(I,I,I)", |v| v[0].checked_div(v[1]) == Some(v[2])),
    ("int_mod(I,I,I)", |v| v[0].checked_rem(v[1]) == Some(v[2])),
    ("int_pow(I,I,I)", |v| power(v[0], v[1]) == Some(v[2])),
    ("int_pow_fixed(I,2,I)", |v| v[0] * v[0] == v[1]),
    ("int_pow_fixed(I,-3,I)", |v| power(v[0], -3) == Some(v[1])),
    ("int_min(I,I,I)", |v| v[0].min(v[1]) == v[2]),
    ("int_max(I,I,I)", |v| v[0].max(v[1]) == v[2]),
    ("array_int_minimum(I,[I,I,I])", |v| v[1..].iter().min() == Some(&v[0])),
    ("array_int_maximum(I,[I,I,I])", |v| v[1..].iter().max() == Some(&v[0])),
    ("array_int_element(I,[2,-1,2],I)", |v| entry(&[2, -1, 2], v[0]) == Some(v[1])),
    ("array_var_int_element(I,[I,I],I)", |v| entry(&v[1..3], v[0]) == Some(v[3])),
    ("array_var_int_element_nonshifted(I,[I,I],I)", |v| entry(&v[1..3], v[0]) == Some(v[3])),
    ("set_in(I,{-2,0,1})", |v| [-2, 0, 1].contains(&v[0])),
    ("set_in(I,-1..2)", |v| (-1..=2).contains(&v[0])),
    ("set_in(I,{})", |_| false),
];

const BOOLEAN_CASES: &[Case] = &[
    ("bool2int(B,I)", |v| v[0] == v[1]),
    ("bool_eq(B,B)", |v| v[0] == v[1]),
    ("bool_le(B,B)", |v| v[0] <= v[1]),
    ("bool_lt(B,B)", |v| v[0] < v[1]),
    ("bool_not(B,B)", |v| v[0] != v[1]),
    ("bool_xor(B,B)", |v| v[0] != v[1]),
    ("bool_xor(B,B,B)", |v| v[0] ^ v[1] == v[2]),
    ("bool_and(B,B,B)", |v| v[0] & v[1] == v[2]),
    ("bool_or(B,B,B)", |v| v[0] | v[1] == v[2]),
    ("bool_clause([B,B],[B,B])", |v| v[0] == 1 || v[1] == 1 || v[2] == 0 || v[3] == 0),
    ("bool_clause([],[B])", |v| v[0] == 0),
    ("bool_lin_eq([2,-1,1],[B,B,B],I)", |v| 2 * v[0] - v[1] + v[2] == v[3]),
    ("bool_lin_le([2,-1,1],[B,B,B],1)", |v| 2 * v[0] - v[1] + v[2] <= 1),
    ("array_bool_and([B,B,B],B)", |v| v[0] & v[1] & v[2] == v[3]),
    ("array_bool_and([],B)", |v| v[0] == 1),
    ("array_bool_or([B,B,B],B)", |v| v[0] | v[1] | v[2] == v[3]),
    ("array_bool_or([],B)", |v| v[0] == 0),
    ("array_bool_xor([B,B,B,B,B])", |v| v.iter().sum::<i64>() % 2 == 1),
    ("array_bool_element(I,[true,false],B)", |v| entry(&[1, 0], v[0]) == Some(v[1])),
    ("array_var_bool_element(I,[B,B],B)", |v| entry(&v[1..3], v[0]) == Some(v[3])),
    ("array_var_bool_element_nonshifted(I,[B,B],B)", |v| entry(&v[1..3], v[0]) == Some(v[3])),
];

const GLOBAL_CASES: &[Case] = &[
    ("fzn_all_different_int([I,I,I])", distinct),
    ("fzn_alldifferent_except_0([I,I,I])", |v| distinct(&v.iter().copied().filter(|&x| x != 0).collect::<Vec<_>>())),
    ("fzn_lex_less_int([I,I],[I,I])", |v| v[..2] < v[2..]),
    ("fzn_lex_less_int([I],[I,I])", |v| v[..1] < v[1..]),
    ("fzn_lex_lesseq_int([I,I],[I])", |v| v[..2] <= v[2..]),
    ("fzn_lex_less_bool([B,B],[B,B])", |v| v[..2] < v[2..]),
    ("fzn_lex_lesseq_bool([B,B],[B,B])", |v| v[..2] <= v[2..]),
    ("csp_table([I,I],[1,2,-1,0,1,1])", |v| matches!(v, [1, 2] | [-1, 0] | [1, 1])),
    ("csp_circuit([I,I,I],-1)", |v| matches!(v, [0, 1, -1] | [1, -1, 0])),
    ("csp_circuit([I],1)", |_| false),
    ("csp_inverse([I,I],0,[I,I],2)", |v| matches!(v, [2, 3, 0, 1] | [3, 2, 1, 0])),
];

/// Round 0 has a full output variable in each place. Later ones mix in constants, domains with
/// holes, hidden variables, and one variable in several places.
fn compare_with_brute_force((template, meaning): Case, suffix: &str, round: u64, random: &mut ChaCha8Rng) {
    let (name, arguments) = template.trim_end_matches(')').split_once('(').unwrap();
    let template = format!("{arguments}{}", if suffix.is_empty() { "" } else { ",B" });
    let (mut source, mut call) = (String::new(), String::new());
    // The letter, domain and visibility of each variable or constant; and which is in each place.
    let (mut slots, mut places) = (Vec::<(char, Vec<i64>, bool, String)>::new(), Vec::new());
    let mut sometimes = |chance| round != 0 && random.random_bool(chance);
    for letter in template.chars() {
        if !matches!(letter, 'I' | 'B') {
            call.push(letter);
            continue;
        }
        let place = slots.iter().position(|slot| slot.0 == letter && sometimes(0.1)).unwrap_or_else(|| {
            let mut domain: Vec<i64> = if letter == 'B' { vec![0, 1] } else { (-3..=3).collect() };
            let (constant, visible) = (sometimes(0.2), !sometimes(0.3));
            while domain.len() > 1 && (constant || letter == 'I' && sometimes(0.5)) {
                domain.remove((0..domain.len()).find(|_| sometimes(0.35)).unwrap_or(domain.len() - 1));
            }
            let values: Vec<String> = domain.iter().map(i64::to_string).collect();
            let text = match (constant, letter) {
                (true, 'B') => (domain[0] == 1).to_string(),
                (true, _) => values[0].clone(),
                _ => format!("x{}", slots.len()),
            };
            if !constant {
                let kind = if letter == 'B' { "bool".to_owned() } else { format!("{{{}}}", values.join(",")) };
                source += &format!("var {kind}: {text}{};\n", if visible { " :: output_var" } else { "" });
            }
            slots.push((letter, domain, visible && !constant, text));
            slots.len() - 1
        });
        call += &slots[place].3;
        places.push(place);
    }
    source += &format!("constraint {name}{suffix}({call});\nsolve satisfy;\n");

    let mut assignments = vec![Vec::new()];
    for (_, domain, ..) in &slots {
        let extended = |start: Vec<i64>| domain.iter().map(move |&value| [&start[..], &[value]].concat());
        assignments = assignments.into_iter().flat_map(extended).collect();
    }
    assignments.retain(|assignment| {
        let values: Vec<i64> = places.iter().map(|&place| assignment[place]).collect();
        let (&last, rest) = values.split_last().unwrap();
        match suffix {
            "_reif" => meaning(rest) == (last == 1),
            "_imp" => meaning(rest) || last == 0,
            _ => meaning(&values),
        }
    });
    let shown = |all: &Vec<i64>| all.iter().zip(&slots).filter(|(_, slot)| slot.2).map(|(&value, _)| value).collect();
    let mut expected: Vec<Vec<i64>> = assignments.iter().map(shown).collect();
    expected.sort();
    expected.dedup();
    assert_eq!(all_solutions(&source), expected, "{source}");
}

fn compare_all(cases: &[Case]) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for &case in cases {
        for (suffix, rounds) in [("", 6), ("_reif", 6), ("_imp", 2)] {
            (0..rounds).for_each(|round| compare_with_brute_force(case, suffix, round, &mut random));
        }
    }
}

#[test]
fn integer_built_ins_match_brute_force() {
    compare_all(INTEGER_CASES);
}

#[test]
fn boolean_built_ins_match_brute_force() {
    compare_all(BOOLEAN_CASES);
}

#[test]
fn globals_match_brute_force() {
    compare_all(GLOBAL_CASES);
}

#[test]
fn definitions_may_come_in_any_order_and_form_cycles() {
    let source = "var 1..4: x :: output_var; var bool: a; var bool: b; var 1..1: one; var bool: p; var bool: q;
        constraint bool2int(b, one) :: defines_var(one);
        constraint bool_not(a, b) :: defines_var(b);
        constraint int_le_reif(x, 2, a) :: defines_var(a);
        constraint bool_not(p, q) :: defines_var(q);";
    let with = |last| all_solutions(&format!("{source} constraint {last} :: defines_var(p); solve satisfy;"));
    assert_eq!(with("bool_not(q, p)"), [[3], [4]]);
    assert!(with("bool_and(q, q, p)").is_empty());
}

#[test]
fn a_long_chain_of_definitions_makes_no_deep_expression() {
    let length = 10_000;
    let mut source: String = (1..=length).rev().map(|link| format!("var bool: b{link};\n")).collect();
    source += "var bool: b0 :: output_var; var bool: flip :: output_var;\n";
    source.extend((0..length).map(|link| format!("constraint bool_xor(b{link}, flip, b{});\n", link + 1)));
    assert_eq!(
        all_solutions(&format!("{source} constraint bool_eq(b{length}, true); solve satisfy;")),
        [[1, 0], [1, 1]]
    );
}

#[test]
fn unbounded_integers_take_bounds_from_their_definitions() {
    let run = run(
        &[],
        "var 1..3: x; var int: square :: output_var; var int: scaled;
        constraint int_times(scaled, scaled, square); constraint int_lin_eq([1000000, -2], [x, scaled], 0);
        solve maximize square;",
    );
    assert_eq!((&run.out[..], &run.errors[..]), ("square = 2250000000000;\n----------\n==========\n", ""));
}

#[test]
fn an_answer_that_rests_on_assumed_bounds_says_so() {
    let source = "var int: x :: output_var; var int: y; var int: cube; constraint int_le(-5, x);
        constraint int_times(x, x, y); constraint int_times(x, y, cube); constraint int_eq(cube, -27); solve satisfy;";
    let run = run(&["-a"], source);
    assert_eq!(run.out, "x = -3;\n----------\n==========\n");
    assert!(run.errors.contains("assumes a range of ±2147483647"), "{}", run.errors);
    let far = "var int: x :: output_var; constraint int_le(5000000000, x); solve minimize x;";
    assert!(answer(&[], far).starts_with("x = 5000000000;"));
}

#[test]
fn a_power_whose_bounds_overflow_is_still_solved() {
    let source =
        "var -100..100: x :: output_var; var 0..100: y :: output_var; constraint int_pow(x, y, 64); solve satisfy;";
    assert_eq!(all_solutions(source), [[-8, 2], [-2, 6], [2, 6], [4, 3], [8, 2], [64, 1]]);
}

#[test]
fn output_has_the_standard_form() {
    let source = r#"% a comment
        predicate csp_table(array [int] of var int: x, array [int] of int: t);
        int: seven = 0x7; float: unused = -1.5e-3; set of int: odd = {1, 3};
        array [1..2] of set of int: sets = [1..2, {}];
        var 1..3: x :: mzn_path("a \" ; b"); var 2..9: alias :: output_var = x; var bool: b :: output_var = true;
        array [1..4] of var int: grid :: output_array([0..1, 1..2]) = [x, seven, -0o10, alias];
        array [1..2] of var bool: flags :: output_array([1..2]) = [false, b];
        array [1..0] of var int: none :: output_array([1..0]) = [];
        constraint set_in(grid[1], odd) :: domain;
        solve :: restart_geometric(1.5, 100) satisfy;"#;
    let expected = "alias = 3;\nb = true;\ngrid = array2d(0..1, 1..2, [3, 7, -8, 3]);\n\
        flags = array1d(1..2, [false, true]);\nnone = array1d(1..0, []);\n----------\n";
    assert_eq!(answer(&[], source), expected);
    assert_eq!(answer(&[], "var 1..3: x = 4; solve satisfy;"), "=====UNSATISFIABLE=====\n");
    assert_eq!(answer(&[], "var 1..0: x :: output_var; solve satisfy;"), "=====UNSATISFIABLE=====\n");
}

#[test]
fn flags_choose_how_many_solutions() {
    let source = "var 1..3: x :: output_var; var 1..9: hidden; constraint int_le(x, hidden); solve satisfy;";
    let cases: [(&[&str], _, _); 6] = [
        (&[], 1, false),
        (&["-p", "2"], 1, false),
        (&["-a"], 3, true),
        (&["-a", "-n", "2"], 2, false),
        (&["-n", "4"], 3, true),
        (&["-n", "0", "-p", "2"], 3, true),
    ];
    for (flags, count, complete) in cases {
        let out = answer(flags, source);
        assert_eq!((out.matches("----------").count(), out.ends_with("==========\n")), (count, complete), "{flags:?}");
    }
}

#[test]
fn optimisation_prints_the_best_or_every_improvement() {
    let source = "var 1..9: x :: output_var; solve :: int_search([x], input_order, indomain_min, complete) maximize x;";
    let best = "x = 9;\n----------\n==========\n";
    assert_eq!(answer(&[], source), best);
    assert_eq!(answer(&["-p", "2"], source), best);
    for flag in ["-a", "-i"] {
        let out = answer(&[flag], source);
        assert!(out.starts_with("x = 1;") && out.ends_with(best), "{out}");
    }
    let out = answer(&["-s"], source);
    assert!(out.contains("%%%mzn-stat: objective=9\n") && out.ends_with("%%%mzn-stat-end\n"), "{out}");
}

#[test]
fn search_annotations_are_followed_unless_the_search_is_free() {
    let model = "var 1..5: x :: output_var; var 1..5: y :: output_var; constraint int_ne(x, y);";
    let source = format!(
        "{model} solve :: seq_search([int_search([y], first_fail, indomain_max, complete),
            int_search([x], input_order, indomain_reverse_split, complete)]) satisfy;"
    );
    assert_eq!(answer(&[], &source), "x = 4;\ny = 5;\n----------\n");
    assert_eq!(answer(&["-f"], &source), answer(&[], &format!("{model} solve satisfy;")));
}

#[test]
fn a_seed_decides_a_random_search() {
    let with =
        |seed| answer(&["-r", seed], "var 1..1000: x :: output_var; var 1..1000: y :: output_var; solve satisfy;");
    assert_eq!(with("-7"), with("-7"));
    assert_ne!(with("1"), with("2"));
}

/// Easy to satisfy with `hit` at 0; whether it can be 1 takes a search of 2⁵⁰ subsets.
fn subset_sum(ending: &str) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let weights: Vec<i64> = (0..50).map(|_| random.random_range(1 << 54..1 << 55)).collect();
    let names: Vec<String> = (0..weights.len()).map(|item| format!("x{item}")).collect();
    let declarations: String = names.iter().map(|name| format!("var 0..1: {name};\n")).collect();
    let (names, half) = (names.join(","), weights.iter().sum::<i64>() / 2);
    format!(
        "var bool: hit :: output_var; {declarations} constraint int_lin_eq_reif({weights:?}, [{names}], {half}, hit); {ending}"
    )
}

#[test]
fn a_time_limit_gives_the_best_so_far_and_claims_nothing() {
    let unknown = subset_sum("constraint bool_eq(hit, true); solve satisfy;");
    assert_eq!(answer(&["-t", "100"], &unknown), "=====UNKNOWN=====\n");
    let unproved = subset_sum("solve :: bool_search([hit], input_order, indomain_min, complete) maximize hit;");
    assert_eq!(answer(&["-t", "1000"], &unproved), "hit = false;\n----------\n");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.fzn");
    std::fs::write(&path, "array [1..30] of var 1..9: x :: output_array([1..30]); solve satisfy;").unwrap();
    let mut command = std::process::Command::new(BINARY);
    let mut child =
        command.args(["fzn", "-a"]).arg(path).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(first.starts_with("x = array1d(1..30, ["));
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

#[test]
fn bad_input_is_refused_with_its_line() {
    let deep = format!("solve :: {}", "a([".repeat(100_000));
    let cases = [
        ("var float: f;", "float variables are not supported"),
        ("var 0.0..1.0: f;", "float variables are not supported"),
        ("var set of 1..3: s;", "set variables are not supported"),
        ("constraint float_eq(1.0, 1.0);", "csp has no floats"),
        ("constraint mystery(x);", "`mystery` is not a known constraint"),
        ("constraint int_eq(x);", "takes 2 arguments"),
        ("constraint int_eq(x, y);", "`y` is not declared"),
        ("constraint int_eq(x, [x]);", "argument 2 must be an integer"),
        ("constraint int_lin_eq([x], [x], 1);", "constant integers"),
        ("constraint int_lin_eq([1, 2], [x], 1);", "one length"),
        ("constraint csp_table([], [1]);", "whole rows"),
        ("constraint int_lin_eq([9223372036854775807], [x], 1); solve satisfy;", "64-bit"),
        ("int: n = 9223372036854775808;", "not a 64-bit integer"),
        ("var bool: x;", "declared twice"),
        ("array [1..2] of int: a = [1];", "does not fit its type"),
        ("array [1..1] of var int: a :: output_array([1..2]) = [x];", "does not fit `a`"),
        ("array [1..99999999999] of var bool: a;", "longer than the limit"),
        ("solve :: name(\"open", "no closing quote"),
        ("solve satisfy; solve satisfy;", "nothing after"),
        ("", "expected `solve`"),
        (&deep, "nested deeper"),
    ];
    for (line, message) in cases {
        let run = run(&[], &format!("var 1..3: x;\n{line}"));
        // A report may be wrapped, with a bar down its side.
        let errors =
            run.errors.split_whitespace().filter(|word| !["│", "|"].contains(word)).collect::<Vec<_>>().join(" ");
        assert!(errors.contains("input>:2: ") && errors.contains(message), "{message}: {errors}");
        assert_eq!((run.code, &run.out[..]), (Some(2), ""));
    }
}

#[test]
fn install_writes_a_configuration_and_the_whole_library() {
    let folder = tempfile::tempdir().unwrap();
    Command::new(BINARY).args(["fzn", "--install"]).arg(folder.path()).assert().success();
    let text = std::fs::read_to_string(folder.path().join("csp.msc")).unwrap();
    let configuration: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(configuration["executable"][1], "fzn");
    let installed = folder.path().join(configuration["mznlib"].as_str().unwrap());
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/flatzinc/mznlib")).unwrap() {
        let file = file.unwrap();
        assert_eq!(std::fs::read(installed.join(file.file_name())).ok(), std::fs::read(file.path()).ok(), "{file:?}");
    }
}
