//! `csp count`

use serde_json::json;

use super::exit;
use super::options::{self, Format, Input, Options};
use super::output::{self, Progress};
use super::session::Session;
use crate::diagnostic::Result;
use crate::search::Part;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    input: Input,
    /// Count only the K-th of N disjoint shares, which are the same on every machine
    #[arg(long, value_name = "K/N", value_parser = options::part)]
    part: Option<Part>,
    #[command(flatten)]
    pub options: Options,
}

pub(super) fn run(arguments: &Arguments, session: &Session<'_>) -> Result<u8> {
    session.allow_formats("count", &[Format::Text, Format::Json, Format::Line])?;
    session.or_unknown(json!({"status": "unknown", "at_least": 0}), || {
        let model = session.model(&arguments.input)?;
        let (reading, progress) = (session.elapsed(), Progress::new());
        let count = session
            .solver(&model, &session.limits, true)
            .count_part(arguments.part.unwrap_or(Part::WHOLE), Some(&|done| progress.set(done)))?;
        drop(progress);
        // The number may be too large for a JSON library, so it is written as it is.
        output::print(&match (count.stopped(), session.options.format) {
            (None, Format::Json) => format!("{{\"status\":\"complete\",\"count\":{}}}\n", count.value),
            (Some(_), Format::Json) => format!("{{\"status\":\"unknown\",\"at_least\":{}}}\n", count.value),
            (None, _) => format!("{count}\n"),
            (Some(_), _) => String::new(),
        })?;
        count.stopped().iter().for_each(|stopped| output::remark(&format!("{stopped}: the count is {count}")));
        if let Some(rule) = model.false_rule() {
            output::remark(&format!("`{}` is false", crate::diagnostic::text::printable(&rule.text())));
        }
        session.report_statistics(count.statistics(), reading);
        Ok(if count.stopped().is_some() { exit::STOPPED } else { exit::YES })
    })
}
