//! What a long run shows of itself, on a terminal only.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output;
use crate::diagnostic::Result;
use crate::search::Best;

/// A shorter run shows no bar.
const DELAY: Duration = Duration::from_millis(500);
const STEPS: f64 = 1e6;
const TICK: Duration = Duration::from_millis(200);

pub(super) struct Progress {
    bar: Option<ProgressBar>,
    start: Instant,
}

impl Progress {
    fn new(template: &str) -> Progress {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template(template).expect("the template is well formed");
            ProgressBar::with_draw_target(Some(STEPS as u64), ProgressDrawTarget::hidden()).with_style(style)
        });
        Progress { bar, start: Instant::now() }
    }

    /// A bar with an estimate of the time left.
    pub fn bar() -> Progress {
        Progress::new("{wide_bar} {percent}%, about {eta} left")
    }

    /// A line for the best value, the bound and the gap.
    pub fn scoreboard() -> Progress {
        Progress::new("{elapsed:>4}  {wide_msg}")
    }

    /// `done` runs from 0 to 1.
    pub fn set(&self, done: f64) {
        let Some(bar) = &self.bar else { return };
        if bar.is_hidden() && self.start.elapsed() > DELAY {
            bar.set_draw_target(ProgressDrawTarget::stderr());
        }
        bar.set_position((done * STEPS) as u64);
    }

    /// There may be no more news for a long time, so this is shown at once, and its clock runs on.
    pub fn score(&self, best: &Best) {
        let Some(bar) = &self.bar else { return };
        let objectives = best.solution.as_ref().map(|solution| solution.objectives()).unwrap_or_default();
        if objectives.is_empty() && best.bound.is_none() {
            return;
        }
        bar.set_message(score(&objectives, best.bound));
        if bar.is_hidden() {
            bar.set_draw_target(ProgressDrawTarget::stderr());
            bar.enable_steady_tick(TICK);
        }
    }

    /// Like [`output::stream`], without tearing the bar.
    pub fn stream(&self, text: &str) -> Result<()> {
        match &self.bar {
            Some(bar) if std::io::stdout().is_terminal() => bar.suspend(|| output::stream(text)),
            _ => output::stream(text),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

/// The gap is a share of the larger of the first objective and its bound, in magnitude.
fn score(objectives: &[i64], bound: Option<i64>) -> String {
    let best = objectives.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    match (objectives.first(), bound) {
        (Some(&first), Some(bound)) => {
            let gap = first.abs_diff(bound) as f64 / first.unsigned_abs().max(bound.unsigned_abs()).max(1) as f64;
            format!("best {best}  bound {bound}  gap {:.1}%", 100.0 * gap)
        }
        (None, Some(bound)) => format!("no solution yet  bound {bound}"),
        (_, None) => format!("best {best}"),
    }
}

#[test]
fn the_gap_is_sound_at_zero_and_below() {
    assert_eq!(score(&[200], Some(150)), "best 200  bound 150  gap 25.0%");
    assert_eq!(score(&[0, 7], Some(0)), "best 0, 7  bound 0  gap 0.0%");
    assert_eq!(score(&[-30], Some(-40)), "best -30  bound -40  gap 25.0%");
}
