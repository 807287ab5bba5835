//! From a puzzle to a link.

use super::format::Format;
use super::parameters::{Parameters, unwritable};
use super::{f_puzzles, puzz_link};
use crate::diagnostic::{Error, Result};
use crate::lang::Specification;
use crate::model::Model;

type Write = fn(&Format<'_>, &Parameters<'_>) -> Result<String>;

const WRITERS: [(&str, Write); 2] = [(puzz_link::SITE, puzz_link::write), (f_puzzles::SITE, f_puzzles::write)];

/// The link in the first of the genre's formats that holds the whole puzzle.
pub(crate) fn export(specification: &Specification, model: &Model) -> Result<String> {
    let (rules, mut first_refusal) = (specification.bare_rules()?, None);
    for (site, write) in WRITERS {
        for format in Format::all_in(site, &rules.source().text)? {
            let parameters = Parameters::of(model);
            match write(&format, &parameters)
                .and_then(|link| check_the_rest(&rules, &format, &parameters).and(Ok(link)))
            {
                Ok(link) => return Ok(link),
                Err(refusal) => _ = first_refusal.get_or_insert(refusal),
            }
        }
    }
    Err(first_refusal.unwrap_or_else(|| {
        Error::new(format!("the rules of {} have no link", rules.source().name)).with_help(
            "a link holds a variant sudoku or a genre that `csp list puzz.link` names, and no rule of your own",
        )
    }))
}

/// Each parameter that the link does not hold must be what a reader of the link would take it for.
fn check_the_rest(rules: &Specification, format: &Format<'_>, parameters: &Parameters<'_>) -> Result<()> {
    let (survey, mut held) = (rules.survey()?, Vec::new());
    for parameter in survey.parameters.iter().filter(|parameter| parameter.outermost) {
        let name = parameter.name.text();
        if let Some((_, value)) = format.settings.iter().find(|(known, _)| *known == name) {
            held.push((parameter, value.clone()));
        } else if parameters.was_asked(name) || format.unstated.contains(&name) {
            held.push((parameter, parameters.needed(name)?.clone()));
        }
    }
    for read in rules.with(&held)?.parameters.iter().filter(|parameter| parameter.outermost) {
        let (name, own) = (read.name.text(), parameters.needed(read.name.text())?);
        if own.to_string() != read.value.to_string() {
            return Err(unwritable(&format!("`{name} = {}`", own.brief())));
        }
    }
    Ok(())
}
