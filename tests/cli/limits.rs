use crate::{count, csp, refused};

#[test]
fn each_limit_is_named_in_its_refusal_and_in_the_manual() {
    let manual = std::fs::read_to_string("docs/limits.md").unwrap().replace(',', "");
    let cases = [
        (" ".repeat(9 << 20), "8 MB"),
        (format!("{}1{} == 1", "(".repeat(300), ")".repeat(300)), "200"),
        ("not ".repeat(100_000) + "true", "200"),
        ("if ".repeat(100_000), "200"),
        ("def f(n) = f(n + 1)\nf(1)".to_owned(), "1000"),
        (format!("var x in 0..1\n{}x == 0", "(x + 1) mod 2 * ".repeat(5000)), "4000"),
        ("var x[1..2000, 1..2000] in 1..2".to_owned(), "1000000"),
        ("sum(1..5000000) > 0".to_owned(), "4000000"),
        ("def twice(n) = if n == 0 then 1 else [twice(n - 1)] ++ [[1..9]]\nlet a = twice(300)".to_owned(), "200"),
        ("for i in 1..1000000000000 { true }".to_owned(), "50000000"),
        ("var x[1..2001] in 1..2\nsort(x) == x".to_owned(), "2000"),
        ("var x in 0..2 ^ 40\nisqrt(x) == 2".to_owned(), "100000"),
    ];
    for (source, limit) in cases {
        refused(&source, &format!("limit of {limit}"));
        assert!(manual.contains(&format!("| {limit} ")), "{limit}");
    }
}

#[test]
fn a_model_with_too_many_operations_is_refused() {
    refused(
        "var x in 0..9999999000\nfor i in 1..50 { let root = isqrt(x + i) }",
        "operations than the limit of 4000000",
    );
}

#[test]
fn a_cycle_of_use_lines_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.csp"), "use \"b.csp\"").unwrap();
    std::fs::write(folder.path().join("b.csp"), "use \"a.csp\"").unwrap();
    let outcome = csp(&format!("solve {}", folder.path().join("a.csp").display()), "");
    assert!(outcome.code == 2 && outcome.err.contains("cycle"), "{}", outcome.err);
}

#[test]
fn files_use_one_another_as_deep_as_the_limit_and_no_deeper() {
    let folder = tempfile::tempdir().unwrap();
    let path = |depth: usize| folder.path().join(format!("{depth}.csp"));
    std::fs::write(path(1), "var x in 1..3").unwrap();
    (2..=33).for_each(|depth| std::fs::write(path(depth), format!("use \"{}.csp\"", depth - 1)).unwrap());
    assert_eq!(csp(&format!("count {}", path(32).display()), "").out, "3\n");
    let outcome = csp(&format!("count {}", path(33).display()), "");
    assert!(outcome.code == 2 && outcome.err.contains("limit of 32"), "{}", outcome.err);
}

#[test]
fn long_and_deep_input_within_the_limits_works() {
    assert_eq!(count(&format!("var x in 0..1\n{}x == 100000", "x + ".repeat(99_999))), 1);
    assert_eq!(count(&format!("{}1{} == 1", "(".repeat(190), ")".repeat(190))), 1);
    assert_eq!(count("var x[1..20000] in 1..20000\nstrictly_increasing(x)"), 1);
}

#[test]
fn a_huge_table_is_worked_out_when_it_is_read() {
    let table = "var x in 1..3\nlet k = 2\nlet t[r in 1..520, c in 1..520] = x == r + c - k\n";
    assert_eq!(count(&format!("{table}for k in 7..8 {{ t[1, 2] or t[2, 2] }}")), 2);
    let shown = csp("solve -", format!("{table}x == 2\nshow [c for c in 1..9 where t[1, c]] ++ [77]")).out;
    assert!(shown.contains("3 77"), "{shown}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_an_error() {
    let shell = |tail: &str| {
        let script = format!("{} solve eight_queens --set n=20 --all {tail}", env!("CARGO_BIN_EXE_csp"));
        std::process::Command::new("sh").args(["-c", &script]).output().unwrap()
    };
    let piped = shell("| head -1");
    assert_eq!((&piped.stdout[..], &piped.stderr[..]), (&b"Solution 1\n"[..], &b""[..]));
    let full = shell("> /dev/full");
    assert!(full.status.code() == Some(2) && String::from_utf8_lossy(&full.stderr).contains("cannot write"));
}
