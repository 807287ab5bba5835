//! The editor services, through the library. `‸` marks the cursor.

use csp::editor::{Analysis, Kind, Position, Range, Severity};
use csp::{Loader, Registry};

fn analysis(text: &str) -> Analysis {
    let registry = Registry::standard();
    let loader = Loader::new(&registry).resolver(|path| match path.to_str() {
        Some("work/rules.csp") => Ok("param size = 3\n\n# Twice as much.\ndef double(v) = 2 * v\nlet one = 1".into()),
        Some("work/main.csp") => Ok(Vec::new()),
        Some("work/broken.csp") => Ok("\nlet a = ".into()),
        Some("work/staff.csv") => Ok("name,wage\nAnn,3\nBo,4\n".into()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    });
    Analysis::new(&loader, "work/main.csp", text)
}

fn at(marked: &str) -> (Analysis, Position) {
    let before = marked.split('‸').next().unwrap();
    let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
    (analysis(&marked.replace('‸', "")), Position { line: before.matches('\n').count(), character })
}

/// Asserts the line, from 1, and some words of every diagnostic.
#[track_caller]
fn reports(text: &str, expected: &[(usize, &str)]) {
    let found = analysis(text).diagnostics();
    let fits = |(found, (line, words)): (&csp::editor::Diagnostic, &(usize, &str))| {
        found.range.start.line + 1 == *line && format!("{:?}: {}", found.severity, found.message).contains(words)
    };
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{text}\n{found:#?}");
}

fn offered(marked: &str) -> Vec<String> {
    let (analysis, position) = at(marked);
    analysis.completions(position).items.into_iter().map(|item| item.label).collect()
}

fn hover(marked: &str) -> String {
    let (analysis, position) = at(marked);
    let hover = analysis.hover(position).unwrap_or_else(|| panic!("no hover in {marked}"));
    format!("{} | {} | {}", hover.signature, hover.shape.unwrap_or_default(), hover.docs)
}

fn definition(marked: &str) -> Option<(String, usize, usize)> {
    let (analysis, position) = at(marked);
    let found = analysis.definition(position)?;
    Some((found.file.unwrap_or_default(), found.range.start.line, found.range.start.character))
}

#[test]
fn reading_goes_on_at_the_next_statement() {
    let faults = [
        ("let a =", "expected a value"),
        ("all_different(x[1], x[", "never closed"),
        ("x[1] && x[2]", "`&&`"),
        ("show \"half", "no closing"),
        ("x[1] == 2)", "closes nothing"),
        ("}", "closes nothing"),
        ("sum(x] == 3", "never closed"),
        ("for i in 1..3 { x[i] == }", "expected a value"),
        ("for i in 1..3 { abs(x[i] }", "never closed"),
        ("for i in { x[i] == 1 }", "expected a value"),
        ("enum E { }", "expected a name"),
        ("let b = 99999999999999999999", "too large"),
    ];
    for (fault, words) in faults {
        let text = format!("var x[1..3] in 1..3\n{fault}\nlet c = x[4]\n{fault}\nlet d = y");
        reports(&text, &[(2, words), (3, "4"), (4, words), (5, "unknown name `y`")]);
    }
    reports("for i in 1..3 {\n  let a = i\nlet b = c", &[(1, "never closed"), (3, "`c`")]);
    reports("let g = grid {\n  1 2\n  3 4\nlet b = c + g[1, 1]", &[(1, "never closed"), (4, "`c`")]);
    reports("let g = grid {\n1 2\n3\n4 5\n}\nlet b = c", &[(3, "this row has 1 cell"), (6, "`c`")]);
    reports("let a = [\n1,\n2 3,\n]\nlet b = c", &[(3, "expected an operator"), (5, "`c`")]);
}

#[test]
fn each_statement_of_a_loop_reports_once() {
    let text = "var x[1..3] in 1..3\nfor i in 1..900 {\n  x[i] > 0\n  y == i\n}\nvar z in 1..2";
    reports(text, &[(3, "when i = 4"), (4, "unknown name `y`")]);
}

#[test]
fn what_only_follows_from_a_fault_is_not_reported() {
    reports("let n = 1 +\nvar x[1..n] in 1..3\nall_different(x)", &[(1, "expected a value")]);
    reports("let n = m\nvar x[1..n] in 1..3\nall_different(x)\nshow \"{x}\"", &[(1, "`m`")]);
    reports("def f(a, b) = a +* b\nf(1, 2) == 3", &[(1, "expected a value")]);
    reports("use sudoko\ncell[1, 1] == 1", &[(1, "no bundled genre")]);
    reports(
        "param staff: table(name)\nvar x[staff] in 0..1\nsum(x) == k",
        &[(1, "Note"), (3, "Warning: unknown name `k`")],
    );
}

#[test]
fn a_fault_in_another_file_shows_at_its_use() {
    reports("let a = 1\nuse \"broken.csp\"", &[(2, "broken.csp:2")]);
    reports("\nuse nonogram\nset row_runs = []", &[(2, "at least one row")]);
    reports("use \"rules.csp\"\nset sise = 2\nset size = q", &[(2, "no parameter `sise`"), (3, "`q`")]);
    reports("use \"main.csp\"", &[(1, "cycle")]);
}

#[test]
fn names_are_checked_in_code_that_does_not_run() {
    let text = "def f(a) = a + b\nif false { lenght([c for c in 1..2]) == c }";
    reports(text, &[(1, "Warning: unknown name `b`"), (2, "unknown function `lenght`"), (2, "`c`")]);
    assert_eq!(analysis(text).diagnostics()[1].help.as_deref(), Some("did you mean `length`?"));
}

#[test]
fn a_picture_that_cannot_be_drawn_is_reported() {
    reports("var x[1..2, 1..2] in bool\nshow x with boxs: (1, 1)\nx[1] <", &[(2, "no option `boxs`"), (3, "a value")]);
    reports("var x[1..2, 1..2] in bool\nshow x with\n  top: [1, 2, 3]", &[(3, "expected 2 labels")]);
}

#[test]
fn checking_is_bounded() {
    reports(
        "let a = b\nfor i in 1..9000, j in 1..9000 { }\nlet c = d",
        &[(1, "Error"), (2, "Note: checking stopped"), (3, "Warning")],
    );
    reports("def f(n) = f(n + 1)\nlet a = f(0)", &[(1, "deeper than the limit")]);
    reports("for i in 1..10 ^ 15 { }\nlet a = 1", &[(1, "Note"), (1, "Error: unrolling")]);
    reports(&"# padding\n".repeat(110_000), &[(1, "Note: a file of more than 1 MB")]);
    assert_eq!(analysis(&"1 1\n".repeat(150)).diagnostics().len(), 100);
    assert_eq!(analysis(&"(".repeat(50_000)).diagnostics().len(), 1);
}

#[test]
fn the_projects_own_files_agree_with_the_loader() {
    let registry = Registry::standard();
    let loader = Loader::new(&registry);
    let every = if std::env::var_os("CSP_ROUNDS").is_some() { 1 } else { 12 };
    let models = crate::files_in("puzzles").into_iter().step_by(every).chain(crate::files_in("puzzles/lib"));
    for path in models.chain(crate::files_in("tests/errors")).filter(|path| path.is_file()) {
        let found = Analysis::new(&loader, &path, &std::fs::read_to_string(&path).unwrap()).diagnostics();
        if path.starts_with("puzzles") {
            assert_eq!(found, [], "{}", path.display());
        } else {
            let error = loader.open(&path).unwrap_err();
            let is_it =
                |own: &csp::editor::Diagnostic| own.severity == Severity::Error && own.message == error.message();
            assert!(found.iter().any(is_it), "{error}\n{found:#?}");
        }
    }
}

#[test]
fn every_library_can_be_named_in_a_use() {
    for path in crate::files_in("puzzles/lib") {
        reports(&format!("use {}", path.file_stem().unwrap().display()), &[]);
    }
}

#[test]
fn each_puzzle_of_a_series_is_checked_alone() {
    let member = |size: &str| format!("use \"rules.csp\"\nset size = {size}\nexpect 1 solution\n");
    reports(&(member("1") + &member("2") + &member("big")), &[(8, "`big`")]);
}

#[test]
fn positions_count_utf16_units_with_any_line_end() {
    for (mark, end) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        let analysis = analysis(&format!("{mark}let é = \"😀\"; let b = q{end}{end}let c = [\"😀😀\", é]{end}"));
        let (first, shift) = (|character| Position { line: 0, character }, mark.chars().count());
        assert_eq!(analysis.diagnostics()[0].range, Range { start: first(22 + shift), end: first(23 + shift) });
        let found = analysis.definition(Position { line: 2, character: 17 }).unwrap();
        assert_eq!(found.range, Range { start: first(4 + shift), end: first(5 + shift) });
        for (line, character) in [(2, 11), (2, 999), (999, 0)] {
            assert_eq!(analysis.hover(Position { line, character }), None);
        }
    }
}

#[test]
fn completion_offers_what_is_in_scope_nearest_first() {
    let names = offered(
        "let a = 1\nfor i in 1..2 { let gone = i }\nfor (j, k) in [] {\n  let b = 2\n  abs(‸\n}\nlet later = 3",
    );
    assert_eq!(names[..4], ["b", "k", "j", "a"]);
    assert!(
        names.contains(&"all_different".into())
            && !names.iter().any(|name| ["gone", "later", "param"].contains(&&**name))
    );
    assert_eq!(offered("let a = sum(‸ for row in [[1]], entry in row)")[..2], ["entry", "row"]);
    assert!(offered("def f(first, (p, q)) = first + ‸").starts_with(&["q", "p", "first", "f"].map(String::from)));
    assert!(offered("for row in 1..3 {\n  let b = 1\n  ro‸").contains(&"row".into()));
    assert!(offered("use \"rules.csp\"\nrule \"is {do‸}\" { }").contains(&"double".into()));
    assert!(offered("var x in 1..2\n‸").contains(&"minimize".into()));
    let (analysis, position) = at("var total in 1..2\ntot‸al > 1");
    let completions = analysis.completions(position);
    assert_eq!(completions.range, Range { start: Position { line: 1, character: 0 }, end: position });
    assert_eq!((completions.items[0].kind, &*completions.items[0].detail), (Kind::Variable, "var total in 1..2"));
}

#[test]
fn completion_follows_its_context() {
    assert!(["sudoku", "graphs"].iter().all(|name| offered("use ‸").contains(&name.to_string())));
    assert_eq!(offered("use \"rules.csp\"\nset s‸"), ["size"]);
    assert!(offered("show g with boxes: (3, 3), ‸").contains(&"caption".into()));
    assert!(!offered("show g with boxes: (3, ‸").contains(&"caption".into()));
    assert_eq!(offered("param staff: ‸"), ["list", "grid", "table"]);
    assert_eq!(offered("param staff: table(name, ‸"), [""; 0]);
    assert_eq!(offered("expect ‸")[0], "optimum");
    let staff = "param staff: table(name, wage) = read(\"staff.csv\")\nlet other = (size: 1)\n";
    for line in ["for p in staff { p.‸ }", "staff[1].w‸ > 1", "sum(staff.‸"] {
        assert_eq!(offered(&format!("{staff}{line}")), ["name", "wage"], "{line}");
    }
    for inert in ["let a = 1 # see ‸", "show \"so‸me\"", "show \"some ‸", "let g = grid {\n a‸ b\n}", "let ‸", "1 + 2‸"]
    {
        assert_eq!(offered(inert), [""; 0], "{inert}");
    }
}

#[test]
fn hover_gives_the_declaration_its_shape_and_its_comment() {
    assert_eq!(
        hover("# The digits,\n# all of them.\nvar cell[1..4, 0..2] in 1..9\nsum(ce‸ll[1, "),
        "var cell[1..4, 0..2] in 1..9 | an array of 4×3 variables from 1 to 9, indexed by 1..4 and 0..2 | The digits, all of them."
    );
    assert_eq!(hover("param ‸n = 2 * 4  # the side"), "param n = 2 * 4 | 8 | the side");
    assert_eq!(hover("let g = grid {\n 1 2\n}\nshow g‸"), "let g = grid { … | an array of 1×2 constants | ");
    assert_eq!(hover("enum Pet { dog, fox }\nvar p in Pet\n‸p == dog"), "var p in Pet | a variable in Pet | ");
    assert_eq!(hover("for i in 3..5 { ‸i > 0 }"), "i in 3..5 | at first, 3 | ");
    assert_eq!(hover("use \"rules.csp\"\ndou‸ble(1) == 2"), "def double(v) |  | Twice as much.");
    assert!(hover("all_diff‸erent(x)").starts_with("all_different(xs"));
    assert!(hover("hid‸den var x in 1..2").contains("helper"));
    assert!(hover("hidden v‸ar x in 1..2").contains("domain"));
    assert!(hover("param staff: ta‸ble(name)").contains("A list of records"));
    assert!(hover("show g with bo‸xes: (3, 3)").starts_with("boxes: (3, 3) |  | Heavy borders"));
    assert!(hover("let staff = re‸ad(\"staff.csv\")").contains("CSV"));
    assert_eq!(hover("let p = (wage: 3)\np.wa‸ge > 1"), ".wage | such as 3 | ");
    assert!(hover("use sud‸oku").contains("Sudoku"));
}

#[test]
fn definitions_follow_the_scopes() {
    let here = |line, character| Some((String::new(), line, character));
    assert_eq!(definition("let a = 1\nfor a in 1..2 { ‸a > 0 }"), here(1, 4));
    assert_eq!(definition("let a = 1\nfor a in 1..‸a { }"), here(0, 4));
    assert_eq!(definition("let f = 1\ndef f(n) = ‸f(n) + f"), here(1, 4));
    assert_eq!(definition("let f = 1\ndef f(n) = f(n) + ‸f"), here(0, 4));
    assert_eq!(definition("enum Pet { dog, fox }\nf‸ox == Pet(\"fox\""), here(0, 16));
    assert_eq!(definition("let one = 2\nuse \"rules.csp\"\n‸one == 2"), here(0, 4));
    assert_eq!(definition("let name = 1\nlet r = (‸name: 2)"), None);
    let rules = |line, character| Some(("work/rules.csp".to_owned(), line, character));
    assert_eq!(definition("use \"rules.csp\"\n‸one == 1"), rules(4, 4));
    assert_eq!(definition("set si‸ze = 1\nuse \"rules.csp\""), rules(0, 6));
    assert_eq!(definition("use \"rules.c‸sp\""), rules(0, 0));
    let (analysis, position) = at("use pencil\nshow side_gr‸aph(");
    let found = analysis.definition(position).unwrap();
    assert_eq!(found.file.as_deref(), Some("graphs.csp"));
    assert!(found.bundled.unwrap().lines().nth(found.range.start.line).unwrap().starts_with("def side_graph("));
}

#[test]
fn sayings_and_recipes_see_their_libraries() {
    let rules = "param clues = blanks(2, 2)\nvar shaded[cells(clues)] in bool\n";
    let recipe = "generate 4x4 as (h, w) with keep: [clues] {\n  let low = 1\n  set clues = scattered(h, w, 9, 0)\n} then {\n  \
        for p in cells(clues) { reveal clues[p] = pick(p, low..h) }\n}\n";
    let text = format!("{rules}say shading(shaded)\n{recipe}");
    reports(&text, &[]);
    reports(&format!("{text}def f() = shading(low)"), &[(10, "unknown function `shading`"), (10, "`low`")]);
    let marked = |word: &str| text.replace(word, &format!("‸{word}"));
    assert_eq!(definition(&marked("shading")).unwrap().0, "wording.csp");
    assert_eq!(definition(&marked("scattered")).unwrap().0, "recipes.csp");
    assert_eq!(definition(&marked("clues[p]")), Some((String::new(), 0, 6)));
    assert!(hover(&marked("pick")).starts_with("pick(place, options)") && hover(&marked("keep")).contains("dropped"));
    assert!(offered(&format!("{rules}say ‸")).contains(&"shading".into()));
    assert!(offered(&format!("{rules}generate 4 as n {{\n  set clues = ‸")).contains(&"random_rooms".into()));
    assert!(!offered(&format!("{text}‸")).iter().any(|name| ["shading", "pick", "h"].contains(&&**name)));
}

#[test]
fn every_word_of_the_grammar_is_explained_and_coloured() {
    let [grammar, keywords, colours] =
        ["grammar/csp.pest", "src/lang/syntax/keywords.rs", "grammar/csp.tmLanguage.json"]
            .map(|path| std::fs::read_to_string(path).unwrap());
    let words = grammar.split_whitespace().map(|token| token.trim_matches(['&', '(', ')']));
    let words: Vec<&str> = words.filter_map(|token| token.strip_prefix('"')?.strip_suffix('"')).collect();
    assert!(words.contains(&"reveal"));
    for word in words.into_iter().filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic)) {
        assert!(keywords.contains(&format!("\"{word}\",")), "{word} has no row in keywords.rs");
        assert!(
            ["(", "|", ")", "\\b"].iter().any(|mark| colours.contains(&format!("{mark}{word}"))),
            "{word} has no colour"
        );
    }
}

#[test]
fn a_half_written_file_is_formatted_around_its_faults() {
    let text = "var x in 1 .. 3\nfor i in 1..2{\nx>i\n     sum( x ,\n       y\n}\nlet  a =\nlet b=2";
    let tidy = "var x in 1..3\nfor i in 1..2 {\n  x > i\n     sum( x ,\n       y\n}\nlet  a =\nlet b = 2\n";
    assert_eq!(analysis(text).formatted(), tidy);
}

#[test]
fn every_prefix_of_a_file_can_be_asked_about_anywhere() {
    let text =
        "use \"rules.csp\"\nlet g = grid {\n é 2\n}\nfor (r, c) in cells(g) { rule \"{r}\" { g[r, c].x != 1 } } # ok\n";
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    for (end, _) in text.char_indices() {
        let analysis = analysis(&text[..end]);
        assert!(analysis.diagnostics().len() <= 2, "{}", &text[..end]);
        assert_eq!(unspaced(&analysis.formatted()), unspaced(&text[..end]));
        let line = text[..end].matches('\n').count();
        for position in (end % 7..70).step_by(7).map(|character| Position { line, character }) {
            assert!(analysis.completions(position).range.end <= position);
            assert!(analysis.definition(position).is_none() || analysis.hover(position).is_some() || line == 0);
        }
    }
}
