//! A resource's change together with its assessment, and what follows from the two.

use super::{Assessment, Finding, LineNote, ResourceChange, ordinary};
use crate::plan::Action;
use crate::report::Impact;
use crate::roll::{Call, Schedule};

pub struct Assessed<'a> {
    pub change: ResourceChange<'a>,
    pub assessment: Assessment,
    /// A rule that looks at the whole plan read this resource's values.
    pub is_read_by_relation: bool,
}

impl Assessed<'_> {
    /// The calls of its update, in order.
    pub fn calls(&self) -> &[Call] {
        self.assessment.schedule.as_ref().map_or(&[], |schedule| &schedule.calls)
    }

    /// Its schedule, if some call recreates nodes.
    pub fn rolling_schedule(&self) -> Option<&Schedule> {
        self.assessment.schedule.as_ref().filter(|schedule| schedule.has_rolls())
    }

    pub fn impact(&self) -> Impact {
        let mut impact = self.assessment.least_impact;
        for finding in &self.assessment.findings {
            impact = impact.max(finding.impact);
        }
        if self.has_unexplained_line() { impact.max(Impact::NotAssessed) } else { impact }
    }

    /// Whether it is a creation or an update of which some part is neither told nor known to be harmless.
    pub fn has_unexplained_line(&self) -> bool {
        let resource = self.change.resource;
        if resource.address.is_data() || self.change.kind.is_state_only {
            return false;
        }
        if resource.action != Action::Update {
            let merely_adds = || {
                self.assessment.merely_adds || ordinary::merely_adds(&self.change, &self.assessment.harmless)
            };
            return resource.action == Action::Create && !merely_adds();
        }
        // An update whose lines the input hides could be any update.
        if resource.partial && self.change.leaves.is_empty() {
            return true;
        }
        let mut is_explained: Vec<bool> = self.notes().iter().map(Option::is_some).collect();
        for &leaf in &self.assessment.harmless {
            is_explained[leaf] = true;
        }
        is_explained.contains(&false)
    }

    /// For each changed line, what is said of it and by which finding. The later of two findings wins.
    pub fn notes(&self) -> Vec<Option<(&Finding, &LineNote)>> {
        let mut notes = vec![None; self.change.leaves.len()];
        for finding in &self.assessment.findings {
            for note in &finding.lines {
                notes[note.change] = Some((finding, note));
            }
        }
        notes
    }

    /// Whether every line that causes the action comes back after the apply.
    pub fn is_perpetual(&self) -> bool {
        let is_update = self.change.resource.action == Action::Update;
        let mut has_cause = false;
        for (leaf, note) in self.change.leaves.iter().zip(self.notes()) {
            if leaf.forces || is_update {
                if !note.is_some_and(|(finding, _)| finding.perpetual) {
                    return false;
                }
                has_cause = true;
            }
        }
        has_cause
    }

    /// Whether any rule reads its values, and not only its action.
    pub fn needs_values(&self) -> bool {
        let Self { change, assessment, is_read_by_relation } = self;
        let is_told_by_its_lines =
            change.resource.action == Action::Update && !assessment.findings.is_empty();
        *is_read_by_relation
            || is_told_by_its_lines
            || !change.resource.team_findings.is_empty()
            || (change.kind.reads_values)(change.resource)
            || ordinary::reads_values(change)
    }

    /// Whether the rules concluded the same of both.
    pub fn agrees_with(&self, other: &Assessed) -> bool {
        let (ours, theirs) = (&self.assessment, &other.assessment);
        ours.findings.len() == theirs.findings.len()
            && ours.findings.iter().zip(&theirs.findings).all(|(own, other)| own.reads_as(other))
            && ours.schedule == theirs.schedule
            && ours.access == theirs.access
            && ours.nodes == theirs.nodes
            && self.impact() == other.impact()
            && self.change.place() == other.change.place()
    }
}
