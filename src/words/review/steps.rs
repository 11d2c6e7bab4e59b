//! The remedies of a problem. Each resource may need its own names and figures, so no one resource's
//! remedy stands for the others.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::avoidance::Spared;
use crate::report::prose::{code, list};
use crate::report::standing::Badge;
use crate::report::{Applied, Ending, Finding, Impact, Remedy, Severity};
use crate::sort;
use crate::words::{Located, short_name};

/// One thing to do. It is done only when every variant is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// A short imperative, without a full stop.
    pub title: String,
    pub variants: Vec<Variant>,
    /// A front must say so when this is not zero, since the step is then not whole.
    pub variants_left_out: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    /// The resources that it is for, to follow "For". `None` if it is for the whole problem.
    pub only_for: Option<String>,
    pub text: String,
    /// Something to paste, which is not prose.
    pub code: Option<String>,
    /// `hcl` or `sh`.
    pub language: Option<String>,
}

/// One remedy, and the resource that it was written for.
#[derive(Clone, Copy)]
pub struct Advised<'a> {
    pub located: Located<'a>,
    pub remedy: &'a Remedy,
}

pub struct StepWriter {
    /// A remedy that this many resources share is for the whole problem.
    pub resources: usize,
    pub names_plans: bool,
    pub most_variants: usize,
}

impl Variant {
    /// "For `web`: Set it to 12." It leaves out a text that the variant before it has just said.
    fn sentence(&self, previous: Option<&Self>) -> String {
        let is_repeated = self.code.is_some() && previous.is_some_and(|previous| previous.text == self.text);
        let text = if is_repeated { "" } else { &self.text };
        match &self.only_for {
            Some(names) => format!("For {names}: {text}").trim_end().into(),
            None => text.into(),
        }
    }
}

impl Step {
    /// Each variant, with the sentence that leads to its code.
    pub fn sentences(&self) -> Vec<(String, &Variant)> {
        let mut sentences = Vec::new();
        let mut previous = None;
        for variant in &self.variants {
            sentences.push((variant.sentence(previous), variant));
            previous = Some(variant);
        }
        sentences
    }

    pub(super) fn with_command(mut self, command: &str) -> Self {
        for variant in &mut self.variants {
            (variant.code, variant.language) = (Some(command.into()), Some("sh".into()));
        }
        self
    }

    pub(super) fn plain(title: &str, text: &str) -> Self {
        let variant = Variant { text: text.into(), ..Variant::default() };
        Self { title: title.into(), variants: vec![variant], variants_left_out: 0 }
    }
}

impl StepWriter {
    /// The remedies must have one title.
    pub fn step(&self, advised: &[Advised]) -> Step {
        let mut by_remedy: IndexMap<&Remedy, Vec<Located>> = IndexMap::new();
        for Advised { located, remedy } in advised {
            let members = by_remedy.entry(remedy).or_default();
            if members.last().is_none_or(|last| !std::ptr::eq(last.resource, located.resource)) {
                members.push(*located);
            }
        }
        let shown = by_remedy.iter().take(self.most_variants);
        Step {
            title: advised.first().map(|first| first.remedy.title.clone()).unwrap_or_default(),
            variants: shown.map(|(remedy, members)| self.variant(remedy, members)).collect(),
            variants_left_out: by_remedy.len().saturating_sub(self.most_variants),
        }
    }

    fn variant(&self, remedy: &Remedy, members: &[Located]) -> Variant {
        let is_for_all = members.len() >= self.resources;
        Variant {
            only_for: if is_for_all {
                None
            } else {
                Some(list(members.iter().map(|it| self.name(it)).unique()))
            },
            text: remedy.text.clone(),
            code: remedy.code.clone(),
            language: remedy.language.clone(),
        }
    }

    fn name(&self, located: &Located) -> String {
        let name = code(short_name(located.resource));
        if self.names_plans { format!("{name} in {}", code(&located.plan.name)) } else { name }
    }
}

/// What each apply holds, where some remedies must be applied before the rest. The mildest come first, so
/// that settings are in place before an upgrade, and a guard stays for as long as it can.
pub fn applies(resources: &[Located], spared: &Spared, names_plans: bool) -> Vec<String> {
    let mut firsts: IndexMap<&str, (Severity, Vec<&Located>)> = IndexMap::new();
    for located in resources.iter().filter(|located| !spared.has(located)) {
        for finding in located.resource.findings.iter().filter(|it| is_still_a_problem(located, it)) {
            if let Some(first) = finding.remedies.iter().find_map(|remedy| remedy.first.as_deref()) {
                firsts.entry(first).or_insert((finding.severity, Vec::new())).1.push(located);
            }
        }
    }
    let mut firsts = Vec::from_iter(firsts);
    sort::by_key(&mut firsts, |(_, (severity, _))| *severity);
    let writer = StepWriter { resources: 0, names_plans, most_variants: 0 };
    let mut applies = Vec::new();
    for (first, (_, members)) in firsts {
        applies.push(format!("{first} ({})", list(members.iter().map(|it| writer.name(it)).unique())));
    }
    if !applies.is_empty() {
        applies.push("The rest of the change".into());
    }
    applies
}

/// Whether a finding asks for a step before the apply.
pub fn is_a_problem(finding: &Finding) -> bool {
    // What no rule can judge has no remedy but to read it, which the reviewer is doing.
    let is_only_unassessed = finding.impact == Impact::NotAssessed
        && finding.severity == Severity::Unassessed
        && !finding.is_of_a_team();
    (Badge::of_finding(finding).severity > Severity::Calm && !is_only_unassessed)
        || finding.perpetual
        || finding.facts.mention.is_some()
}

/// Once its change is made or goes on by itself, it is too late for a step, unless the diff comes back.
pub fn is_still_a_problem(located: &Located, finding: &Finding) -> bool {
    let is_too_late = match &located.resource.applied {
        None => false,
        Some(applied) if applied.finished => true,
        // A workload can still be helped while its nodes go.
        Some(applied) => goes_on_unwatched(located, applied) && finding.facts.about_workloads.is_none(),
    };
    is_a_problem(finding) && (!is_too_late || finding.perpetual)
}

/// Whether Terraform only stopped waiting for an unfinished change, which the cloud did not refuse.
pub fn goes_on_unwatched(located: &Located, applied: &Applied) -> bool {
    let has_failed = located.plan.apply.as_ref().is_none_or(|apply| apply.ending == Ending::Failed);
    applied.timed_out || applied.error.is_none() || !has_failed
}
