//! What the review rests on: sources, assumptions and versions.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::groups::{distinct, firsts, groups};
use crate::judge::Finding;
use crate::plan::VersionRange;
use crate::prose::{self, count, duration};
use crate::report::Impact;
use crate::results::Results;
use crate::snapshot::COMMAND;
use crate::words::{Located, labels, short_name, wants_a_snapshot};

/// The sources of the worst findings come first, and each claim lists its own.
const MOST_SOURCES: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    /// "Time".
    pub topic: String,
    /// Whole sentences.
    pub text: String,
    /// A sentence on how to add a snapshot. The page leaves it out where it invites one itself.
    pub advice: Option<String>,
    pub sources: Vec<Source>,
}

impl Basis {
    pub fn text_and_advice(&self) -> String {
        match &self.advice {
            Some(advice) => format!("{} {advice}", self.text),
            None => self.text.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// The rule that cites it.
    pub label: String,
    pub url: String,
}

fn basis(topic: &str, text: String) -> Basis {
    Basis { topic: topic.into(), text, advice: None, sources: Vec::new() }
}

pub fn list(results: &Results, resources: &[Located]) -> Vec<Basis> {
    let mut list = vec![rules(resources)];
    list.extend(not_assessed(resources));
    list.extend(workloads(results, resources));
    list.extend(time(resources));
    let losing_nodes =
        resources.iter().filter(|located| located.resource.impact >= Impact::NodesRecreatedLater);
    if losing_nodes.filter_map(|located| located.resource.nodes).any(|nodes| nodes.min < nodes.max) {
        list.push(basis("Nodes", "A range, since the plan holds only the mean for each zone.".into()));
    }
    list.extend(versions(resources));
    if results.skipped > 0 {
        list.push(basis(
            "Files",
            format!("Skipped {} with no plan or snapshot.", count(results.skipped, "file")),
        ));
    }
    list
}

fn time(resources: &[Located]) -> Option<Basis> {
    let (mut measured, mut assumed) = (Vec::new(), None);
    for Located { resource, .. } in resources {
        let Some(schedule) = resource.rolling_schedule().filter(|it| it.totals().minutes.is_some()) else {
            continue;
        };
        let pace = duration(schedule.minutes_per_wave);
        if schedule.is_measured {
            measured.push(format!("{pace} a wave for {}", prose::code(short_name(resource))));
        } else {
            assumed.get_or_insert(format!("Assumed, not measured: {pace} a wave."));
        }
    }
    let measured =
        (!measured.is_empty()).then(|| format!("As measured in earlier applies: {}.", prose::list(measured)));
    let text = measured.into_iter().chain(assumed).join(" ");
    (!text.is_empty()).then(|| basis("Time", text))
}

fn rules(resources: &[Located]) -> Basis {
    let findings: Vec<&Finding> = resources.iter().flat_map(|located| &located.resource.findings).collect();
    let findings = firsts(&findings, |finding| (&finding.rule.id, finding.evidence));
    if findings.is_empty() {
        return basis("Rules", "None has a finding here.".into());
    }
    let mut kinds = Vec::new();
    for alike in groups(&findings, |finding| finding.evidence) {
        kinds.push(format!("{} {}", alike.len(), labels::evidence(alike[0].evidence)));
    }
    let mut sources = Vec::new();
    for finding in firsts(&findings, |finding| &finding.rule.id) {
        if let Some(url) = finding.sources().first() {
            sources.push(Source { label: finding.rule.id.clone(), url: url.clone() });
        }
    }
    sources.truncate(MOST_SOURCES);
    let text = format!("{}. None was tried on a live cluster.", kinds.join(", "));
    Basis { sources, ..basis("Rules", text) }
}

fn workloads(results: &Results, resources: &[Located]) -> Option<Basis> {
    let mut sentences = Vec::new();
    let snapshots = results.plans.iter().flat_map(|plan| &plan.snapshots);
    let played = prose::list(distinct(snapshots.map(|snapshot| prose::code(&snapshot.name))));
    if !played.is_empty() {
        sentences.push(format!(
            "Played on {played}. The platform picks the order of the nodes, and only what holds in every \
             order is said without \"may\"."
        ));
    }
    let mut advice = None;
    if resources.iter().any(|located| wants_a_snapshot(located.resource)) {
        let which = if played.is_empty() { "Not checked." } else { "Some clusters were not checked." };
        sentences.push(which.into());
        advice = Some(format!("To see what goes down, add the file from `{COMMAND}`."));
    }
    if sentences.is_empty() {
        None
    } else {
        Some(Basis { advice, ..basis("Workloads", sentences.join(" ")) })
    }
}

fn not_assessed(resources: &[Located]) -> Option<Basis> {
    let uncovered: Vec<_> =
        resources.iter().filter(|located| located.resource.impact == Impact::NotAssessed).collect();
    if uncovered.is_empty() {
        return None;
    }
    let types = distinct(uncovered.iter().map(|located| &located.resource.resource_type))
        .into_iter()
        .map(prose::code);
    let in_full =
        if uncovered.iter().all(|located| located.resource.findings.is_empty()) { "" } else { " in full" };
    let text =
        format!("No rule covers {}{in_full}, to {}.", count(uncovered.len(), "change"), prose::list(types));
    Some(basis("Not assessed", text))
}

fn versions(resources: &[Located]) -> Option<Basis> {
    let ranges =
        resources.iter().map(|located| located.resource.provider).filter(|range| *range != VersionRange::ANY);
    let ranges = prose::list(distinct(ranges.map(|range| range.to_string())));
    if ranges.is_empty() {
        return None;
    }
    Some(basis("Provider", format!("Version {ranges}, as far as the plan shows.")))
}
