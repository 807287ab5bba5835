//! `csp count`

use serde_json::json;

use super::exit;
use super::invocation::Invocation;
use super::options::{self, Format, Input, Options};
use super::output::{self, Progress};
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

pub(super) fn run(arguments: &Arguments, invocation: &Invocation<'_>) -> Result<u8> {
    invocation.allow_formats("count", &[Format::Text, Format::Json, Format::Line])?;
    invocation.or_unknown(json!({"status": "unknown", "at_least": 0}), || {
        let model = invocation.model(&arguments.input)?;
        let (reading, progress) = (invocation.elapsed(), Progress::new());
        let count = invocation
            .solver(&model, &invocation.limits, true)
            .count_part(arguments.part.unwrap_or(Part::WHOLE), Some(&|done| progress.set(done)))?;
        drop(progress);
        // The number may be too large for a JSON library, so it is written as it is.
        output::print(&match (count.stopped(), invocation.options.format) {
            (None, Format::Json) => format!("{{\"status\":\"complete\",\"count\":{}}}\n", count.value),
            (Some(_), Format::Json) => format!("{{\"status\":\"unknown\",\"at_least\":{}}}\n", count.value),
            (None, _) => format!("{count}\n"),
            (Some(_), _) => String::new(),
        })?;
        count.stopped().iter().for_each(|stopped| output::remark(&format!("{stopped}: the count is {count}")));
        if let Some(rule) = model.false_rule() {
            output::remark(&format!("`{}` is false", crate::diagnostic::text::printable(&rule.text())));
        }
        invocation.report_statistics(count.statistics(), reading);
        Ok(if count.stopped().is_some() { exit::STOPPED } else { exit::YES })
    })
}
