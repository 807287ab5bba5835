//! Walks from a position towards the solution, and writes the report.

use std::sync::Arc;

use super::deducer::Deducer;
use super::grader::Grader;
use super::inference::{Finding, Inference, difficulty};
use super::mistakes::{Entered, Review};
use super::names::Names;
use super::report::{Conclusion, Footprint, Hint, HintStatus, Hints};
use super::sentence::Speaker;
use super::tutor::Tutor;
use crate::diagnostic::{Error, Result};
use crate::engine::Atom;
use crate::model::{Constant, Premise};
use crate::puzzle::citation::Citation;
use crate::puzzle::definition::Puzzle;
use crate::puzzle::entries::Entries;
use crate::puzzle::uniqueness::{TwoSolutions, Verdict};

/// What is told of each step of a whole path.
type Listener<'a> = &'a mut dyn FnMut(&Hint) -> Result<()>;

impl Puzzle {
    /// The easiest deduction from the clues, as the only step.
    pub fn hint(&self) -> Result<Hints> {
        self.hint_from(&Entries::default())
    }

    /// The easiest deduction from a player's entries, or their [mistakes](HintStatus::Mistake), as the only step.
    ///
    /// ```
    /// use csp::{Loader, Puzzle, Registry, report::HintStatus};
    ///
    /// let sudoku = Puzzle::open(&Loader::new(&Registry::standard()).set("box", "2"), "sudoku")?;
    /// let puzzle = sudoku.with_clues("clues", "1...\n..2.\n.3..\n...4".as_bytes())?;
    /// let hints = puzzle.hint_from(&puzzle.read_entries("mine", "1..1\n..2.\n.3..\n...4".as_bytes())?)?;
    /// assert_eq!(hints.status, HintStatus::Mistake);
    /// assert_eq!(hints.steps[0].text, "Mistake: r1c4 cannot be 1, because that would break row 1.");
    /// # Ok::<(), csp::Error>(())
    /// ```
    pub fn hint_from(&self, entries: &Entries) -> Result<Hints> {
        self.deduce(entries, None)
    }

    /// Every step to the solution, each the easiest at its time. `each` gets them as they are found.
    ///
    /// An error from `each` ends the path, and is returned unless it is a [`Stopped`](crate::Stopped).
    pub fn all_hints(&self, each: impl FnMut(&Hint) -> Result<()>) -> Result<Hints> {
        self.all_hints_from(&Entries::default(), each)
    }

    /// The same from a player's entries. If some are wrong, the only step names them.
    pub fn all_hints_from(&self, entries: &Entries, mut each: impl FnMut(&Hint) -> Result<()>) -> Result<Hints> {
        self.deduce(entries, Some(&mut each))
    }

    fn deduce(&self, entries: &Entries, mut listener: Option<Listener<'_>>) -> Result<Hints> {
        let model = self.model()?;
        let two = TwoSolutions::of(model, self.search, &self.limits)?;
        if let Some(stopped) = two.stopped {
            return Err(stopped.into());
        }
        let (steps, evident, difficulty, level, stopped, settled, footprints) = Default::default();
        let mut hints = Hints {
            status: HintStatus::None,
            verdict: two.verdict(),
            statistics: two.statistics,
            model: Arc::clone(model),
            entered: entries.allowed(model),
            steps,
            evident,
            difficulty,
            level,
            stopped,
            settled,
            footprints,
        };
        if hints.verdict == Verdict::None {
            return Ok(hints);
        }
        let review = Review::of(self, &hints.entered, two.found.into_iter().map(|own| own.values).collect())?;
        // A finished board needs no crosses.
        if !hints.entered.is_empty() && review.wrong.is_empty() && self.is_solved_by(entries)? {
            return Ok(Hints { status: HintStatus::Solved, ..hints });
        }
        let grader = Grader::new(model, &self.limits)?;
        let names = Names::new(&grader.tutor);
        let mut walk = Walk::new(&names, &review, &mut hints)?;
        let outcome = walk.run(&review, &mut listener);
        walk.finish(listener.is_some() && review.wrong.is_empty());
        let outcome = outcome.and_then(|status| {
            if status == HintStatus::Solved && hints.entered.is_empty() {
                hints.level = Some(grader.level(&review.solutions[0])?);
            }
            Ok(status)
        });
        (hints.status, hints.stopped) = match outcome {
            Ok(status) => (status, None),
            Err(error) => (HintStatus::Unknown, Some(Error::into_stopped(error)?)),
        };
        Ok(hints)
    }
}

struct Walk<'a> {
    deducer: Deducer<'a>,
    speaker: Speaker<'a>,
    hints: &'a mut Hints,
    /// Of each step.
    difficulties: Vec<f64>,
}

impl<'a> Walk<'a> {
    fn new(names: &'a Names<'a>, review: &Review, hints: &'a mut Hints) -> Result<Walk<'a>> {
        let deducer = Deducer::new(names, facts(names.tutor, &review.right)?, review.solutions.clone())?;
        hints.settled = deducer.evident.iter().map(|found| (found.variable, found.value)).collect();
        Ok(Walk { deducer, speaker: Speaker { names, known: Vec::new() }, hints, difficulties: Vec::new() })
    }

    fn run(&mut self, review: &Review, listener: &mut Option<Listener<'_>>) -> Result<HintStatus> {
        loop {
            let prober = &self.deducer.prober;
            let value = |variable: usize| prober.is_fixed(variable).then(|| prober.least(variable));
            self.speaker.known = (0..prober.sizes.len()).map(value).collect();
            let (step, (text, chain)) = if review.wrong.is_empty() {
                let Some(step) = self.deducer.next_step()? else {
                    return Ok(if self.deducer.is_solved() { HintStatus::Solved } else { HintStatus::Stuck });
                };
                self.difficulties.push(step.difficulty());
                let words = self.speaker.describe(&step);
                (step, words)
            } else {
                let step = review.correction(&mut self.deducer.prober)?;
                let words = self.speaker.describe_mistake(&step);
                (step, words)
            };
            let tutor = self.speaker.names.tutor;
            let all: Vec<usize> = (0..tutor.reasons.len()).collect();
            let cited = |found: &Finding| conclusion(tutor, found, if step.rests_on_all { &all } else { &found.used });
            let conclusions = step.findings.iter().map(cited).collect();
            self.hints.steps.push(Hint { text, chain, conclusions });
            self.hints.footprints.push(footprint(self.speaker.names, &step));
            listener.iter_mut().zip(self.hints.steps.last()).try_for_each(|(each, hint)| each(hint))?;
            match listener {
                _ if !review.wrong.is_empty() => return Ok(HintStatus::Mistake),
                None => return Ok(HintStatus::Unfinished),
                Some(_) => {}
            }
        }
    }

    fn finish(self, is_whole_path: bool) {
        if is_whole_path {
            let tutor = self.speaker.names.tutor;
            self.hints.evident =
                self.deducer.evident.iter().map(|found| conclusion(tutor, found, &found.used)).collect();
        }
        self.hints.difficulty = Some(difficulty(self.difficulties));
        self.hints.statistics += self.deducer.statistics();
    }
}

/// The entries that the engine can state. It passes over scattered pencil marks on a variable of many values.
fn facts(tutor: &Tutor, entered: &Entered) -> Result<Vec<Atom>> {
    let mut facts = Vec::new();
    for (&variable, values) in entered {
        facts.extend(tutor.plan.atom_of(&tutor.model.term(variable).scalar()?.is_in(values.clone())));
    }
    Ok(facts)
}

fn conclusion(tutor: &Tutor, found: &Finding, reasons: &[usize]) -> Conclusion {
    let (model, declaration) = (&tutor.model, tutor.model.declaration_of(found.variable));
    let cite = |premise: Premise| match premise {
        Premise::Rule(rule) => Citation::rule(model, rule),
        Premise::Clue(clue) => Citation::clue(model, clue),
    };
    Conclusion {
        variable: declaration.name.clone(),
        at: declaration.indices(found.variable).iter().map(Constant::of).collect(),
        value: Constant::of(&model.term(found.variable).with_number(found.value)),
        holds: found.holds,
        because: tutor.premises(reasons).into_iter().map(cite).collect(),
    }
}

fn footprint(names: &Names<'_>, step: &Inference) -> Footprint {
    let (tutor, used) = (names.tutor, step.findings.iter().flat_map(|found| found.used.iter().copied()));
    let clue = |reason: usize| match tutor.reasons[reason].premise {
        Premise::Clue(clue) => Some(clue),
        Premise::Rule(_) => None,
    };
    let named = used.clone().filter(|&reason| reason < tutor.switchable);
    Footprint {
        changes: step.findings.iter().map(|found| (found.variable, found.value, found.holds)).collect(),
        passed: step.chain.links.iter().map(|link| link.variable).collect(),
        clues: used.filter_map(clue).collect(),
        cells: named.filter_map(|reason| names.reasons[reason].cell()).collect(),
    }
}
