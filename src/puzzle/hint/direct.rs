//! Steps that suppose nothing: a placement by as few reasons as can be found, and all else that they place.

use rustc_hash::FxHashSet;

use super::chain::{Chain, Grounds, Reading};
use super::deducer::Deducer;
use super::inference::{Finding, Inference, Reasoning};
use super::prober::{Goal, Prober};
use crate::diagnostic::Result;

/// A placement with this few reasons ends the hunt for one with fewer.
const SHORT_ENOUGH: usize = 3;
/// The placements of one set of reasons that are explained.
const PLACEMENTS_TRIED: usize = 2;
/// A step on more different reasons than this makes only one placement.
const MOST_MERGED: usize = 4;
/// Of all that a global rule places, one step has only so many, which lie together.
const MOST_AT_ONCE: usize = 10;

/// A variable, its value, and the reasons that place it.
type Placement = ((usize, i64), Vec<usize>);

impl Deducer<'_> {
    pub(super) fn directly(&mut self) -> Result<Option<Inference>> {
        match self.by_one_reason()?.map_or_else(|| self.by_more_reasons(), |one| Ok(Some(one)))? {
            Some(placement) => self.direct(placement),
            None => Ok(None),
        }
    }

    /// The first placement that these reasons make.
    fn placement(&mut self, reasons: &[usize]) -> Result<Option<Placement>> {
        Ok(self.prober.placements(reasons, &self.open)?.first().map(|&found| (found, reasons.to_vec())))
    }

    fn by_one_reason(&mut self) -> Result<Option<Placement>> {
        self.prober.engine.undo_to(1);
        if let Some(variable) = self.tutor.visible().find(|&own| self.open[own] && self.prober.is_fixed(own)) {
            return Ok(Some(((variable, self.prober.least(variable)), Vec::new())));
        }
        for reason in 0..self.narrows.len() {
            if self.narrows[reason].is_none() {
                if let Some(found) = self.placement(&[reason])? {
                    return Ok(Some(found));
                }
                self.narrows[reason] = Some(self.prober.domains().events_above(1).len() > 1);
            }
        }
        Ok(None)
    }

    /// The reasons that share an undecided variable with this one, and itself.
    fn neighbours(&self, reason: usize) -> Vec<usize> {
        let shared = self.tutor.reasons[reason].variables.iter().filter(|&&variable| !self.prober.is_fixed(variable));
        let mut neighbours: Vec<usize> = shared.flat_map(|&variable| &self.reasons_on[variable]).copied().collect();
        neighbours.sort_unstable();
        neighbours.dedup();
        neighbours
    }

    /// Tries pairs, then the neighbourhood of each reason, and then all reasons at once.
    fn by_more_reasons(&mut self) -> Result<Option<Placement>> {
        let all = self.all.clone();
        let Some(with_all) = self.placement(&all)? else { return Ok(None) };
        if let Some(found) = self.by_two_reasons()? {
            return Ok(Some(found));
        }
        let end = self.prober.work() + self.effort();
        let (mut best, mut seen) = (with_all, FxHashSet::default());
        for centre in (0..all.len()).map(Some).chain([None]) {
            if best.1.len() <= SHORT_ENOUGH && best.1.len() < all.len() {
                break;
            }
            let reasons = centre.map_or_else(|| all.clone(), |centre| self.neighbours(centre));
            let is_idle = reasons.iter().all(|&reason| self.narrows[reason] == Some(false));
            if centre.is_some() && (is_idle || self.prober.work() > end) {
                continue;
            }
            let placements = self.prober.placements(&reasons, &self.open)?.into_iter().take(PLACEMENTS_TRIED);
            let goal = |prober: &Prober<'_>, (variable, value)| Goal::Follows(prober.atom(variable, value));
            let blamed: Vec<Placement> =
                placements.map(|found| (found, self.prober.blame(goal(&self.prober, found)))).collect();
            for (found, used) in blamed.into_iter().filter(|placement| seen.insert(placement.clone())) {
                let shrunk = self.prober.shrink(goal(&self.prober, found), used)?;
                if let Some(shrunk) = shrunk.filter(|shrunk| shrunk.len() < best.1.len()) {
                    best = (found, shrunk);
                }
            }
        }
        Ok(Some(best))
    }

    /// Two reasons do more than each alone only if one of them narrows a variable of the other.
    fn by_two_reasons(&mut self) -> Result<Option<Placement>> {
        let end = self.prober.work() + self.effort();
        for first in 0..self.narrows.len() {
            if self.narrows[first] != Some(true) {
                continue;
            }
            for second in self.neighbours(first) {
                if self.prober.work() > end {
                    return Ok(None);
                }
                if (second > first || self.narrows[second] != Some(true))
                    && let Some(found) = self.placement(&[first, second])?
                {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// The step that makes a placement, and all others that have the same reason.
    fn direct(&mut self, (found, reasons): Placement) -> Result<Option<Inference>> {
        let goal = Goal::Follows(self.prober.atom(found.0, found.1));
        if !self.prober.shows(goal, &reasons)? {
            return Ok(None);
        }
        let kinds: FxHashSet<usize> = reasons.iter().map(|&reason| self.names.kind(reason)).collect();
        let chain = Chain::read(
            &mut self.prober,
            goal,
            if kinds.len() < SHORT_ENOUGH { Reading::BRIEF } else { Reading::WHOLE },
        );
        let mut findings = vec![Finding::new(found, true, &chain)];
        if let Some(&first) =
            chain.end.reasons.first().filter(|_| chain.links.is_empty() && (1..=MOST_MERGED).contains(&kinds.len()))
        {
            let kind = self.names.kind(first);
            let is_kin = |&reason: &usize| self.names.kind(reason) == kind || reasons.contains(&reason);
            let kin: Vec<usize> = self.all.iter().copied().filter(is_kin).collect();
            let (mut others, is_global) =
                (self.prober.placements(&kin, &self.open)?, self.tutor.reasons[first].is_global);
            others.retain(|&other| other != found);
            if is_global {
                others.sort_by_key(|other| self.distance(found.0, other.0));
            }
            for other in others {
                if is_global && findings.len() == MOST_AT_ONCE {
                    break;
                }
                let goal = Goal::Follows(self.prober.atom(other.0, other.1));
                let own = Chain::read(&mut self.prober, goal, Reading::BRIEF);
                if self.belongs(other, &own.end, kind, &findings) {
                    findings.push(Finding::new(other, true, &own));
                }
            }
        }
        let weight = chain.weight(self.tutor.switchable);
        Ok(Some(Inference {
            findings,
            reasoning: Reasoning::Direct,
            supposed: None,
            chain,
            weight,
            rests_on_all: false,
        }))
    }

    fn distance(&self, one: usize, other: usize) -> Option<u64> {
        let (one, other) = self.tutor.model.site_of(one).zip(self.tutor.model.site_of(other))?;
        Some(one.0.abs_diff(other.0) + one.1.abs_diff(other.1))
    }

    /// Whether a placement belongs to a step whose reason is of this kind. A global rule is not followed from
    /// one placement to the next, nor from one number to another.
    fn belongs(&self, (variable, value): (usize, i64), grounds: &Grounds, kind: usize, step: &[Finding]) -> bool {
        let Some(&first) = grounds.reasons.first().filter(|&&first| self.names.kind(first) == kind) else {
            return false;
        };
        if self.tutor.reasons[first].is_global {
            let is_binary = self.tutor.model.declaration_of(variable).domain.size() == 2;
            return grounds.placed.is_empty() && (is_binary || value == step[0].value);
        }
        grounds.placed.iter().all(|&placed| step.iter().any(|found| found.variable == placed))
    }
}
