//! The `csp` library behind one function from JSON to JSON. `web/src/engine/protocol.ts` has the same messages.

mod gallery;
mod playing;
mod project;
mod reply;
mod request;
mod solving;
mod watching;

use csp::{Error, Import, Puzzle, Registry};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use project::Project;
use reply::{Answer, picture, post};
use request::{Command, Request};
use solving::Pager;
use watching::Recorder;

/// A worker's state.
#[wasm_bindgen]
pub struct Session {
    registry: Registry,
    project: Project,
    /// These two are kept for as long as the project stays the same.
    pager: Pager,
    recorder: Recorder,
}

#[wasm_bindgen]
impl Session {
    /// Starts with an empty project.
    pub fn start() -> Session {
        std::panic::set_hook(Box::new(|panic| post(&json!({"crash": format!("This is a fault in csp: {panic}")}))));
        let (project, pager, recorder) = Default::default();
        Session { registry: Registry::standard(), project, pager, recorder }
    }

    /// Posts any progress to the page, and then the result or an error.
    pub fn answer(&mut self, request: &str) {
        let answer = serde_json::from_str(request).map_err(|cause| Error::new(cause.to_string()));
        post(&match answer.and_then(|request| self.dispatch(request)) {
            Ok(result) => json!({"result": result}),
            Err(error) => json!({"error": error.to_string()}),
        });
    }
}

impl Session {
    fn dispatch(&mut self, Request { source, files, command }: Request) -> Answer {
        let Session { registry, project, pager, recorder } = self;
        if project.update(source, files) {
            (*pager, *recorder) = Default::default();
        }
        let (puzzle, analysis) = (|| project.puzzle(registry), || project.analysis(registry));
        match command {
            Command::Genres => Ok(gallery::genres()),
            Command::Preview { genre } => gallery::preview(registry, &genre),
            Command::Import { name, contents } => import(&name, &contents),

            Command::Diagnostics => Ok(json!(analysis().diagnostics())),
            Command::Completions { position } => Ok(json!(analysis().completions(position))),
            Command::Hover { position } => Ok(json!(analysis().hover(position))),
            Command::Format => Ok(json!(analysis().formatted())),
            Command::Parameters => parameters(puzzle()?),
            Command::SetParameter { name, value } => Ok(json!(puzzle()?.source_with_parameter(&name, &value)?)),
            Command::Rules => Ok(json!(puzzle()?.rules())),
            Command::Link => Ok(json!(puzzle()?.to_link()?)),

            Command::Solve { index } => pager.solution(puzzle()?, index),
            Command::Count => solving::count(puzzle()?),
            Command::Marginals => solving::marginals(puzzle()?),
            Command::Check => solving::check(puzzle()?),
            Command::Verdict => Ok(json!(puzzle()?.verdict()?)),
            Command::Batch { file } => solving::batch(puzzle()?, &file, &project.file(&file)?),

            Command::AnswerSheet { entries } => playing::answer_sheet(puzzle()?, &entries),
            Command::Enter { entries, key, text } => playing::enter(puzzle()?, &entries, &key, &text),
            Command::Hint { entries } => playing::hint(puzzle()?, &entries),
            Command::ClueSheet => Ok(picture(&puzzle()?.clue_sheet()?)),
            Command::SetClue { key, text } => Ok(json!(puzzle()?.source_with_clue(&key, &text)?)),
            Command::UsualSize => Ok(json!(puzzle()?.generator()?.usual_size())),
            Command::Generate(order) => playing::generate(puzzle()?, &order),

            Command::Moment { algorithm, step } => recorder.moment(puzzle()?, algorithm, step),
            Command::Effort { algorithm } => watching::effort(puzzle()?, &algorithm),
        }
    }
}

/// Null for what is neither a link nor a `.non` file.
fn import(name: &str, contents: &str) -> Answer {
    if !name.to_lowercase().ends_with(".non") && !Import::is_link(contents) {
        return Ok(Value::Null);
    }
    let import = Import::read(name, contents.as_bytes())?;
    Ok(json!({"source": import.source, "notes": import.notes}))
}

/// Values go as text, since JavaScript would round a large number.
fn parameters(puzzle: &Puzzle) -> Answer {
    let parameters = puzzle.parameters()?.into_iter();
    Ok(parameters.map(|(name, value)| json!({"name": name, "value": value.map(|value| value.to_string())})).collect())
}
