//! Parameters from spreadsheets and JSON.

use serde_json::{Value as Json, json};

use crate::{Outcome, csp};

/// Solves the model with a file for the parameter `p`, or for `--data` if it is `data.json`.
fn solve(model: &str, name: &str, contents: impl AsRef<[u8]>) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, contents).unwrap();
    let flag = if name == "data.json" { "--data " } else { "--set p=@" };
    csp(&format!("solve - --format json {flag}{}", path.display()), model)
}

/// The value of the model's one `show`.
fn shown(model: &str, name: &str, contents: impl AsRef<[u8]>) -> Json {
    let outcome = solve(model, name, &contents);
    assert_eq!(outcome.code, 0, "{}\n{}", String::from_utf8_lossy(contents.as_ref()), outcome.err);
    outcome.objects()[0]["shown"][0]["value"].clone()
}

const TABLE: &str = "param p: table(name, max_shifts)\nshow p";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = json!([{"name": "Diaz, Rui", "max_shifts": 3}, {"name": "Zoë", "max_shifts": null}]);
    let files = [
        ("a.csv", "name,max_shifts\n\"Diaz, Rui\",3\nZoë,\n"),
        ("a.CSV", "\u{feff}Ward 3, May;;\r\n;;\r\nMax Shifts;Notes;NAME\r\n3;\"a\r\nb\";Diaz, Rui\r\n;;\r\n;;Zoë\r\n"),
        ("a.csv", "sep=;\nname;max-shifts;\rDiaz, Rui;3,00;\rZoë"),
        ("a.tsv", "name\tmax_shifts\n\nDiaz, Rui \t 3\nZoë\t\n\n"),
        ("a.json", r#"[{"Name": "Diaz, Rui", "max_shifts": 3.0}, {"name": "Zoë", "age": 1.5}]"#),
        ("a.json", r#"[["Diaz, Rui", 3], ["Zoë", null]]"#),
        ("data.json", r#"{"p": [{"name": "Diaz, Rui", "max_shifts": 3}, {"name": "Zoë", "max_shifts": null}]}"#),
    ];
    for (name, text) in files {
        assert_eq!(shown(TABLE, name, text), expected, "{text}");
        let wide = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        assert_eq!(shown(TABLE, name, wide.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
    }
}

#[test]
fn a_list_is_a_row_or_a_column_and_never_its_digits() {
    let files = [
        "12\n34\n56\n",
        "12,34,56",
        "12;34;56;\n",
        "kg\n12\n34\n\n56",
        "kg,12,34,56",
        "# Exported\n# by us\n12\n34\n56",
        "```csv\n１２\n3.4E+01\n56\n```",
        "n,P\na,12\nb,34\nc,56",
    ];
    for model in ["param p: list\nshow p", "param p = [1]\nshow p"] {
        files.iter().for_each(|text| assert_eq!(shown(model, "a.csv", text), json!([12, 34, 56]), "{text}"));
        assert_eq!(shown(model, "a.txt", "12\n34\n56\n"), json!([12, 34, 56]));
        assert_eq!(shown(model, "a.json", "[12, 34, 56]"), json!([12, 34, 56]));
    }
}

#[test]
fn a_grid_s_names_become_its_indices() {
    let model = "param p: grid\nshow [p[\"Old Town\", \"Mill\"], p[2, 1], p[\"Mill\", ..][\"Mill\"], height(p)]";
    for text in [",Old Town,Mill\nOld Town,0,5\nMill,7,0", "Roads\n\nfrom;MILL;old town\nOld Town;5;0\nMill;0;7\n;;\n"]
    {
        assert_eq!(shown(model, "a.csv", text), json!([5, 7, 0, 2]), "{text}");
    }
    assert_eq!(shown("param p: grid\nshow p", "a.csv", "10,2\n3,\n"), json!([[10, 2], [3, null]]));
}

#[test]
fn a_fault_is_named_with_its_place() {
    let total = "param p: table(name, wage)\nvar x in 0..9\nfor r in p { x <= r.wage }";
    let cases: [(&str, &str, &[u8], &str); 13] = [
        (TABLE, "a.csv", b"name,max_shifts\nA,1\nB,4.5", "row 3, column `max_shifts`: 4.5 is not a whole number"),
        (TABLE, "a.csv", b"name;max_shifts\nA;1.000", "1.000 is not plainly a whole number"),
        (TABLE, "a.csv", b"name,shifts\nA,1", "lacks the column `max_shifts`"),
        (TABLE, "a.csv", b"name,max_shifts\nDiaz, Rui,3", "row 2: this row has 3 fields"),
        (TABLE, "a.csv", b"name,max_shifts\n\"A,1\nB,2", "row 2, column 1: this quote is never closed"),
        (TABLE, "a.csv", b"name,max_shifts\nZo\xeb,1", "line 2: this is not UTF-8 text"),
        (TABLE, "a.xlsx", b"PK", "save its sheet as CSV"),
        (TABLE, "data.json", b"{\"p\": [], \"q\": 1}", "there is no parameter `q`"),
        (TABLE, "data.json", b"{\"p\": [],\n}", "line 2: this is not JSON"),
        ("param p: list", "a.csv", b"1,2\n3,4", "row 1, column 2: a list is one row or one column"),
        ("param p", "a.json", &[[b'['; 40], [b']'; 40]].concat(), "limit of 32"),
        (total, "a.csv", b"name,wage\nA,1\nB,2\nC,n/a", "a.csv, row 4, column `wage`"),
        (total, "a.csv", b"name,wage\nA,1\nB,", "a.csv, row 3"),
    ];
    for (model, name, contents, words) in cases {
        let outcome = solve(model, name, contents);
        assert!(outcome.code == 2 && outcome.err.contains(words), "expected `{words}`, got {}", outcome.err);
    }
    crate::refused(TABLE, "--set p=@FILE.csv");
}

#[test]
fn a_doubtful_reading_gets_a_warning_and_a_plain_one_none() {
    let list = "param p: list\nshow p";
    assert!(solve(list, "a.csv", "n/a\n2\n3").err.contains("row 1, column 1: this is taken for a heading"));
    assert!(solve(TABLE, "a.csv", "name,max_shifts\nA,1\nTotal,1").err.contains("row 3: this row is read as data"));
    assert!(solve(list, "a.csv", "1.2E+05\n2").err.contains("may have been rounded"));
    assert_eq!(solve(list, "a.csv", "kg\n2\n3").err, "");
}

#[test]
fn read_is_relative_to_its_model_and_takes_the_parameter_s_shape() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("rules.csp", "param p: table(n)\nvar x in 1..sum(p.n)"),
        ("mine.csp", "use \"rules.csp\"\nset p = read(\"p.csv\")\nx > read(\"least.json\").x"),
        ("p.csv", "m,n\n1,20\n2,30"),
        ("least.json", "{\"x\": 8}"),
    ];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    assert_eq!(csp(&format!("count {}", folder.path().join("mine.csp").display()), "").out, "42\n");
}

#[test]
fn a_long_table_is_read_whole() {
    let rows: String = (1..=100_000).map(|row| format!("n{row},{row}\n")).collect();
    let model = "param p: table(name, n)\nshow sum(r.n for r in p)";
    assert_eq!(shown(model, "a.csv", format!("name,n\n{rows}")), json!(5_000_050_000u64));
}
