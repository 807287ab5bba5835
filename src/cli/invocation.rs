//! What every command needs: its flags put into effect, and its model.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rand::TryRngCore;

use super::exit;
use super::options::{Format, Input, Options};
use super::output::{self, HAS_ANSWERED};
use crate::diagnostic::{Error, Result};
use crate::engine::{Limits, Stopped};
use crate::formats::clues::Reader;
use crate::lang::{Loader, Specification};
use crate::model::{Model, Registry};
use crate::puzzle::ClueTarget;
use crate::render::{self, Figure, View};
use crate::search::{Settings, Solver, Statistics};

/// How long past its time limit a run may be stuck where it cannot look at the clock.
const OVERRUN: Duration = Duration::from_millis(120);

/// Larger pictures are not drawn just to look for faults in them.
const LARGEST_PREVIEW: usize = 10_000;

pub(super) struct Invocation<'a> {
    pub options: &'a Options,
    registry: &'a Registry,
    /// Ctrl-C alone, and with the time limit counted from the start.
    pub interruption: Limits,
    pub limits: Limits,
    start: Instant,
}

impl<'a> Invocation<'a> {
    pub fn new(options: &'a Options, registry: &'a Registry, interrupted: &Arc<AtomicBool>) -> Invocation<'a> {
        let interruption = Limits::default().flag(Arc::clone(interrupted));
        let mut invocation =
            Invocation { options, registry, limits: interruption.clone(), interruption, start: Instant::now() };
        invocation.limits = invocation.fresh_limits();
        invocation
    }

    /// With the time limit counted from now.
    pub fn fresh_limits(&self) -> Limits {
        self.options.time_limit.into_iter().fold(self.interruption.clone(), Limits::time)
    }

    /// Ends the process at the time limit if it has not answered by then, as when it waits for input.
    pub fn watch(&self, unknown: serde_json::Value) {
        let (Some(limit), json) = (self.options.time_limit, self.options.format == Format::Json) else { return };
        std::thread::spawn(move || {
            std::thread::sleep(limit.saturating_add(OVERRUN));
            let _output = std::io::stdout().lock();
            if !HAS_ANSWERED.load(Ordering::Relaxed) {
                let _ = json.then(|| output::print_json(&unknown));
                output::remark(&Stopped::Limit.to_string());
                std::process::exit(exit::STOPPED.into());
            }
        });
    }

    /// Runs a command whose JSON must end with `unknown` if a limit stops it before it can say more.
    pub fn or_unknown(&self, unknown: serde_json::Value, command: impl FnOnce() -> Result<u8>) -> Result<u8> {
        self.watch(unknown.clone());
        let outcome = command();
        if self.options.format == Format::Json && outcome.as_ref().is_err_and(|error| error.stopped().is_some()) {
            output::print_json(&unknown)?;
        }
        outcome
    }

    pub fn allow_formats(&self, command: &str, formats: &[Format]) -> Result<()> {
        let name = |format: &Format| {
            clap::ValueEnum::to_possible_value(format).map_or(String::new(), |value| value.get_name().to_owned())
        };
        if formats.contains(&self.options.format) {
            return Ok(());
        }
        let names: Vec<String> = formats.iter().map(name).collect();
        Err(Error::new(format!("`csp {command}` has no format {}", name(&self.options.format)))
            .with_help(format!("its formats are {}", names.join(", "))))
    }

    pub fn threads(&self, all_cores_by_default: bool) -> usize {
        let default =
            || if all_cores_by_default { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        self.options.threads.map_or_else(default, usize::from)
    }

    pub fn seed(&self) -> u64 {
        self.options.seed.unwrap_or_else(|| {
            let seed = rand::rngs::OsRng.try_next_u32().unwrap_or_else(|_| std::process::id());
            output::remark(&format!("seed {seed}"));
            seed.into()
        })
    }

    pub fn settings(&self, limits: &Limits) -> Settings<'static> {
        Settings { search: self.options.search, limits: limits.clone(), ..Settings::default() }
    }

    pub fn solver<'m>(&self, model: &'m Model, limits: &Limits, all_cores_by_default: bool) -> Solver<'m> {
        let solver = Solver::with_settings(model, self.settings(limits)).threads(self.threads(all_cores_by_default));
        if self.options.trace { solver.trace(&output::remark) } else { solver }
    }

    pub fn puzzle(&self, path: &Path, limits: &Limits) -> Result<Specification> {
        let mut loader = Loader::new(self.registry).limits(limits.clone());
        if self.options.no_clues {
            loader = loader.without_clues();
        }
        for (name, value) in &self.options.set {
            loader = match value.strip_prefix('@') {
                Some(path) => loader.set_file(name, path)?,
                None => loader.set(name, value),
            };
        }
        if path == Path::new("-") {
            loader.parse_stream("<standard input>", std::io::stdin())
        } else {
            loader.parse(path)
        }
    }

    pub fn model(&self, input: &Input) -> Result<Model> {
        let puzzle = self.puzzle(&input.model, &self.limits)?;
        let model = match &input.clues {
            None => puzzle.model()?,
            Some(path) => {
                let (target, (name, file)) = (ClueTarget::new(&puzzle)?, open(path)?);
                target.model(&name, &Reader::new(&name, file, target.expected.clone()).only()?, &self.limits)?
            }
        };
        // A fault in a `show` line should not wait for the end of the search.
        if !model.shows.is_empty() && model.shows.iter().all(|show| show.value.weight() <= LARGEST_PREVIEW) {
            render::figures(&View::unsolved(&model))?;
        }
        Ok(model)
    }

    /// The figures as text or SVG.
    pub fn draw(&self, figures: &[Figure]) -> String {
        match self.options.format {
            Format::Svg => render::svg(figures),
            _ => render::text(figures, output::uses_colour(&std::io::stdout())),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    /// `reading` is how long it took to get the model.
    pub fn report_statistics(&self, Statistics { nodes, failures, learned }: Statistics, reading: Duration) {
        if self.options.stats {
            let [reading, solving] = [reading, self.elapsed() - reading].map(|time| time.as_secs_f64() * 1000.0);
            output::remark(&format!(
                "nodes: {nodes}\nfailures: {failures}\nclauses learned: {learned}\nreading: {reading:.1} ms\nsolving: {solving:.1} ms"
            ));
        }
    }
}

/// A file's name and contents; `-` is standard input.
pub(super) fn open(path: &Path) -> Result<(String, Box<dyn Read + Send>)> {
    if path == Path::new("-") {
        return Ok(("<standard input>".to_owned(), Box::new(std::io::stdin())));
    }
    let name = path.display().to_string();
    let file = std::fs::File::open(path).map_err(|cause| Error::unreadable(&name, &cause))?;
    Ok((name, Box::new(file)))
}
