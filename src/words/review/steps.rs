//! The remedies of a problem. Each resource may need its own names and figures, so no one resource's
//! remedy stands for the others.

use serde::{Deserialize, Serialize};

use super::avoidance::Spared;
use crate::groups::{distinct, groups};
use crate::judge::Finding;
use crate::prose::{list, located};
use crate::report::{Impact, Remedy, Severity};
use crate::sort;
use crate::words::badge::Badge;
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

impl Step {
    /// Each variant, with the sentence that leads to its code: "For `web`: Set it to 12."
    pub fn sentences(&self) -> Vec<(String, &Variant)> {
        let mut sentences = Vec::new();
        let mut previous_text = None;
        for variant in &self.variants {
            let is_repeated = variant.code.is_some() && previous_text == Some(&variant.text);
            let text = if is_repeated { "" } else { &variant.text };
            let sentence = match &variant.only_for {
                Some(names) => format!("For {names}: {text}").trim_end().into(),
                None => text.into(),
            };
            sentences.push((sentence, variant));
            previous_text = Some(&variant.text);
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
        let by_remedy = groups(advised, |advised| advised.remedy);
        Step {
            title: advised.first().map(|first| first.remedy.title.clone()).unwrap_or_default(),
            variants: by_remedy.iter().take(self.most_variants).map(|alike| self.variant(alike)).collect(),
            variants_left_out: by_remedy.len().saturating_sub(self.most_variants),
        }
    }

    fn variant(&self, alike: &[Advised]) -> Variant {
        let mut members: Vec<Located> = alike.iter().map(|advised| advised.located).collect();
        members.dedup();
        let Remedy { text, code, language, .. } = alike[0].remedy.clone();
        let only_for = (members.len() < self.resources).then(|| names(&members, self.names_plans));
        Variant { only_for, text, code, language }
    }
}

fn names(resources: &[Located], names_plans: bool) -> String {
    list(distinct(resources.iter().map(|it| located(short_name(it.resource), &it.plan.name, names_plans))))
}

/// Something that a remedy wants done in an apply of its own.
#[derive(Clone, Copy)]
struct EarlierApply<'a> {
    what: &'a str,
    severity: Severity,
    located: Located<'a>,
}

/// What each apply holds, where some remedies must be applied before the rest. The mildest come first, so
/// that settings are in place before an upgrade, and a guard stays for as long as it can.
pub fn applies(resources: &[Located], spared: &Spared, names_plans: bool) -> Vec<String> {
    let mut earlier = Vec::new();
    for &located in resources.iter().filter(|located| !spared.has(located)) {
        for finding in located.resource.findings.iter().filter(|it| is_still_a_problem(&located, it)) {
            if let Some(what) = finding.remedies.iter().find_map(|remedy| remedy.first.as_deref()) {
                earlier.push(EarlierApply { what, severity: finding.severity(), located });
            }
        }
    }
    let mut earlier = groups(&earlier, |apply| apply.what);
    sort::by_key(&mut earlier, |alike| alike[0].severity);
    let mut applies = Vec::new();
    for alike in earlier {
        let members: Vec<Located> = alike.iter().map(|apply| apply.located).collect();
        applies.push(format!("{} ({})", alike[0].what, names(&members, names_plans)));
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
        && finding.severity() == Severity::Unassessed
        && !finding.is_of_a_team();
    (Badge::of_finding(finding).severity > Severity::Calm && !is_only_unassessed)
        || finding.perpetual
        || finding.mention.is_some()
}

/// Once its change is made or goes on by itself, it is too late for a step, unless the diff comes back.
pub fn is_still_a_problem(located: &Located, finding: &Finding) -> bool {
    let is_too_late = match &located.resource.applied {
        None => false,
        Some(applied) if applied.finished => true,
        // A workload can still be helped while its nodes go.
        Some(_) => !located.resource.was_refused && finding.about_workloads.is_none(),
    };
    is_a_problem(finding) && (!is_too_late || finding.perpetual)
}
