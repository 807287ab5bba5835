//! Entry points for the targets under `fuzz/`. Any result will do, as long as there is one.

use std::sync::LazyLock;
use std::time::Duration;

use crate::editor::{Analysis, Position, format};
use crate::formats::clues::{Expected, Reader};
use crate::{Drawing, Error, FlatZinc, Import, Limits, Loader, Puzzle, Registry, Solver};

static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::standard);

fn briefly() -> Limits {
    Limits::default().time(Duration::from_millis(30))
}

/// A solution that breaks a rule is an error that no limit caused.
fn solve(model: &crate::Model) -> Option<crate::Solution> {
    Solver::new(model)
        .limits(briefly())
        .solve()
        .inspect_err(|error| assert!(error.stopped().is_some(), "{error}"))
        .ok()?
}

fn show(outcome: Result<Drawing, Error>) {
    match outcome {
        Ok(drawing) => _ = (drawing.to_string(), drawing.to_svg()),
        Err(error) => {
            let handler = miette::GraphicalReportHandler::new();
            handler.render_report(&mut String::new(), &error).expect("an error can be shown");
        }
    }
}

/// Reads `.csp` source into a model, then solves and draws that.
pub fn source(input: &[u8]) {
    let loader = Loader::new(&REGISTRY).limits(briefly());
    let drawn = Puzzle::read(&loader, "input", input).and_then(|puzzle| {
        let Some(solution) = solve(puzzle.model()?) else { return puzzle.draw() };
        solution.answer().and(solution.to_csv()).and(solution.draw())
    });
    show(drawn);
}

/// Asks an editor's questions about any text. Formatting must change only spaces, and only once, and keep the model.
pub fn editor(input: &[u8]) {
    let text = &*String::from_utf8_lossy(input);
    let loader = Loader::new(&REGISTRY).resolver(|_| Err(std::io::ErrorKind::NotFound.into())).limits(briefly());
    let analysis = Analysis::new(&loader, "input", text);
    let unspaced = |text: &str| text.trim_start_matches('\u{feff}').split_whitespace().collect::<String>();
    assert_eq!(unspaced(&analysis.formatted()), unspaced(text));
    let chosen = input
        .chunks_exact(2)
        .take(3)
        .map(|pair| Position { line: (pair[0] % 16).into(), character: (pair[1] % 32).into() });
    for position in analysis.diagnostics().iter().take(3).map(|diagnostic| diagnostic.range.end).chain(chosen) {
        _ = (analysis.completions(position), analysis.hover(position), analysis.definition(position));
    }
    let Ok(tidy) = format("input", text) else { return };
    assert_eq!(format("input", &tidy).expect("formatted text parses"), tidy);
    let rules = |text: &str| match loader.text(text) {
        Ok(model) => Some(Some((model.variable_count(), model.requirements.len(), model.clues.len()))),
        Err(error) => error.stopped().is_none().then_some(None),
    };
    if let Some((before, after)) = rules(text).zip(rules(&tidy)) {
        assert_eq!(before, after);
    }
}

/// Reads a clue file for several kinds of model.
pub fn clue_file(input: &[u8]) {
    let kinds = [
        ((9, 9), false, Some((1, 9))),
        ((4, 4), false, Some((1, 16))),
        ((1, 5), false, Some((0, 3))),
        ((3, 3), true, Some((0, 4))),
        ((3, 3), true, None),
    ];
    for (shape, flexible, range) in kinds {
        for clues in Reader::new("input", input, Expected { shape, flexible, range, has_box: true, has_text: false })
            .map_while(Result::ok)
            .filter_map(|entry| entry.clues.ok())
        {
            let grid = clues.value().array().expect("clues are a grid");
            assert!(
                grid.items.len() == grid.lengths().iter().product::<usize>()
                    && (flexible || grid.lengths() == [shape.0, shape.1])
            );
        }
    }
}

/// Reads a data file of each kind into a parameter of each shape, and draws that.
pub fn data(input: &[u8]) {
    const SHAPES: [&str; 8] =
        ["", " = 1", ": list", ": grid", ": table(name, wage)", " = grid { 1 2 }", " = [[1], [2, 3]]", " = [(1, 2)]"];
    let bytes = input.to_vec();
    let loader = Loader::new(&REGISTRY).resolver(move |_| Ok(bytes.clone())).limits(briefly());
    let files = ["data.csv", "data.json", "data.txt"].map(|name| loader.clone().set_file("p", name));
    for loader in files.into_iter().chain([loader.clone().data_file("data.json")]).flatten() {
        let source = format!("param p{}\nshow p", SHAPES[input.len() % SHAPES.len()]);
        show(Puzzle::read(&loader, "input", source.as_bytes()).and_then(|puzzle| puzzle.draw()));
    }
}

/// Reads FlatZinc into a model, and solves that.
pub fn flatzinc(input: &[u8]) {
    if let Ok(flat) = FlatZinc::read("input", input, &briefly()) {
        solve(flat.model());
    }
}

/// Reads a link or a `.non` file into a model, and writes that as a link, which must then be readable.
pub fn link(input: &[u8]) {
    let loader = Loader::new(&REGISTRY).limits(briefly());
    // Few changes to compressed data leave it readable, so JSON stands for its link.
    let import = match std::str::from_utf8(input) {
        Ok(json) if json.starts_with('{') => {
            Import::link(&format!("https://f-puzzles.com/?load={}", lz_str::compress_to_base64(json)))
        }
        _ => Import::read("input", input),
    };
    if let Ok(link) = import.and_then(|import| Puzzle::imported(&loader, &import)?.to_link()) {
        Import::link(&link).expect("a link that was written can be read");
    }
}
