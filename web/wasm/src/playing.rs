//! Playing a puzzle, and making a new one.

use csp::{Entries, Error, Puzzle};
use serde_json::json;

use crate::reply::{Answer, picture};
use crate::request::Order;

fn read(entries: &str) -> Result<Entries, Error> {
    serde_json::from_str(entries).map_err(|_| Error::new("the saved answers are damaged").with_help("start again"))
}

fn written(entries: &Entries) -> String {
    json!(entries).to_string()
}

pub fn answer_sheet(puzzle: &Puzzle, entries: &str) -> Answer {
    let entries = read(entries)?;
    Ok(json!({"picture": picture(&puzzle.answer_sheet(&entries)?), "isSolved": puzzle.is_solved_by(&entries)?}))
}

pub fn enter(puzzle: &Puzzle, entries: &str, key: &str, text: &str) -> Answer {
    Ok(written(&puzzle.enter(&read(entries)?, key, text)?).into())
}

pub fn hint(puzzle: &Puzzle, entries: &str) -> Answer {
    let hints = puzzle.hint_from(&read(entries)?)?;
    let Some(step) = hints.steps.first() else { return Ok(json!({"status": hints.status})) };
    let step = json!({
        "text": step.to_string(),
        "chain": step.chain,
        "picture": picture(&hints.draw_step(0)?),
        "keys": hints.places(0)?,
        "entries": written(&hints.entries()),
    });
    Ok(json!({"status": hints.status, "step": step}))
}

pub fn generate(puzzle: &Puzzle, order: &Order) -> Answer {
    let mut generator = puzzle.generator()?;
    if let Some((rows, columns)) = order.size {
        generator = generator.size(rows, columns)?;
    }
    if let Some(level) = order.level {
        generator = generator.level(level);
    }
    Ok(generator.symmetry(order.symmetry)?.generate(order.seed)?.to_source_in_place()?.into())
}
