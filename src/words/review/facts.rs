//! How long it takes, the two figures that matter most, and whether it can be avoided.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::avoidance::{self, Avoidable, Spared, is_destroyed};
use super::clauses::{Naming, capitalised};
use super::happenings::{Happening, Kind};
use crate::groups::{distinct, groups};
use crate::judge::{Capacity, Finding, Vcpus};
use crate::plan::Value;
use crate::prose::{code, count, duration, list, range};
use crate::report::{Action, Harm, Impact, Range, Severity};
use crate::results::Results;
use crate::roll::{Method, Overrun, Schedule};
use crate::words::badge::Topic;
use crate::words::effect::{self, timeout_warning, times_out};
use crate::words::{Located, labels, rounded_duration, short_name};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub question: Question,
    /// "How long".
    pub label: String,
    /// "2.5 to 6 h".
    pub value: String,
    /// A few words more. It may be empty.
    pub note: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Question {
    HowLong,
    HowMuch,
    CanItBeAvoided(Avoidable),
}

impl Fact {
    /// The label as it stands before the value on one line: "How long:".
    pub fn lead(&self) -> String {
        match self.question {
            Question::CanItBeAvoided(_) => self.label.clone(),
            Question::HowLong | Question::HowMuch => format!("{}:", self.label),
        }
    }
}

pub fn figure(label: &str, value: impl Into<String>, note: impl Into<String>) -> Fact {
    Fact { question: Question::HowMuch, label: label.into(), value: value.into(), note: note.into() }
}

pub fn list_of(
    results: &Results,
    resources: &[Located],
    happenings: &[Happening],
    spared: &Spared,
) -> Vec<Fact> {
    let mut facts = Vec::from_iter(how_long(happenings));
    let mut figures = Vec::new();
    let (dangers, milder): (Vec<&Happening>, Vec<_>) =
        happenings.iter().partition(|it| it.severity == Severity::Danger);
    figures.extend(failure(resources));
    // That a cluster has no nodes at all says more than which pool the finding is on.
    let outage = dangers.iter().position(|it| it.empties_clusters()).unwrap_or(dangers.len());
    figures.extend(dangers[..outage].iter().copied().filter_map(|it| extent(it, resources)));
    figures.extend(capacity(resources));
    figures.extend(dangers[outage..].iter().copied().filter_map(|it| extent(it, resources)));
    figures.extend(timeout(results, resources));
    figures.extend(vcpus(resources));
    figures.extend(milder.into_iter().filter_map(|it| extent(it, resources)));
    figures.extend(quota(resources));
    figures.dedup_by(|later, earlier| later.label == earlier.label);
    facts.extend(figures.into_iter().take(2));
    // What is not known cannot be said to be avoidable or not.
    let is_disruption = |it: &&Happening| it.severity >= Severity::Caution && !it.is(Impact::Unknown);
    if let Some(worst) = happenings.iter().find(is_disruption) {
        let fact = can_it_be_avoided(resources, worst, spared);
        // Of anything but nodes, "no" only says that the pull request does what it does.
        let is_about_nodes = worst.resources.iter().any(|located| located.resource.platform.is_some());
        if is_about_nodes || fact.question != Question::CanItBeAvoided(Avoidable::No) {
            facts.push(fact);
        }
    }
    facts
}

fn how_long(happenings: &[Happening]) -> Option<Fact> {
    let answer =
        |value: String, note: &str| Fact { question: Question::HowLong, ..figure("How long", value, note) };
    let find = |impact| happenings.iter().find(|happening| happening.is(impact) && !happening.is_held_back);
    let deletes = find(Impact::ClusterDestroyed).or(find(Impact::PoolDestroyed)).is_some();
    let rolls = find(Impact::NodesRecreated);
    match rolls.and_then(|rolls| Some((rolls, roll_minutes(&rolls.resources)?))) {
        Some((_, minutes)) if deletes => {
            Some(answer(rounded_duration(minutes), "For the rolls; a deletion goes all at once"))
        }
        Some((rolls, minutes)) => Some(answer(rounded_duration(minutes), &time_note(rolls))),
        None if rolls.is_some() => {
            Some(answer("Not known".into(), "The plan does not show enough for an estimate"))
        }
        None if deletes => Some(answer("All at once".into(), "A deletion does not go in waves")),
        None => {
            let when = when_later(find(Impact::NodesRecreatedLater)?)?;
            Some(Fact { question: Question::HowLong, ..figure("When", capitalised(when), "") })
        }
    }
}

/// `None` unless all its nodes wait for the same thing.
fn when_later(happening: &Happening) -> Option<&'static str> {
    let when = |Located { resource, .. }: &Located| {
        let mut calls = resource.schedule.iter().flat_map(|schedule| &schedule.calls);
        if calls.any(|call| call.roll.method == Method::ShortLived) {
            return Some("within seven days");
        }
        Some(resource.platform?.later)
    };
    happening.resources.iter().map(when).all_equal_value().ok()?
}

fn time_note(rolls: &Happening) -> String {
    let schedules = rolls.resources.iter().filter_map(|located| located.resource.rolling_schedule());
    let held = schedules.clone().map(|schedule| schedule.totals().held_minutes).max_by_key(|held| held.max);
    let note = match held.filter(|held| held.max > 0) {
        _ if rolls.workspaces() > 1 => "For the slowest workspace".into(),
        Some(held) => format!("{} of it held by disruption budgets", duration(held)),
        None if schedules.clone().all(|schedule| schedule.is_measured) => "From measured waves".into(),
        None => "An estimate".into(),
    };
    let timeouts = rolls.resources.iter().filter_map(|located| effect::timeout(located.resource));
    match timeouts.max_by_key(|timeout| (timeout.overrun, timeout.hours_needed)) {
        // A timeout that is more than possible is a fact of its own.
        Some(timeout) if timeout.overrun == Overrun::Possible => {
            format!("{note}. {}", timeout_warning(timeout))
        }
        _ => note,
    }
}

/// The time of the slowest cluster. `None` unless every roll has an estimate.
pub(crate) fn roll_minutes(rolling: &[Located]) -> Option<Range> {
    let mut slowest = Range::default();
    for in_cluster in groups(rolling, |located| (&located.plan.name, &located.resource.cluster)) {
        let schedules: Vec<&Schedule> =
            in_cluster.iter().map(|located| located.resource.rolling_schedule()).collect::<Option<_>>()?;
        let times: Vec<Range> =
            schedules.iter().map(|schedule| schedule.totals().minutes).collect::<Option<_>>()?;
        let in_turn = Range::sum(times.iter().copied().map(Some))?;
        let together = times.into_iter().fold(Range::default(), Range::longer);
        let time = match schedules.iter().map(|schedule| schedule.pools_roll_together).all_equal_value() {
            Ok(Some(true)) => together,
            Ok(Some(false)) => in_turn,
            _ => Range::new(together.min, in_turn.max),
        };
        slowest = slowest.longer(time);
    }
    Some(slowest)
}

fn names(resources: &[Located]) -> String {
    list(distinct(resources.iter().map(|located| short_name(located.resource))).into_iter().map(code))
}

fn failure(resources: &[Located]) -> Option<Fact> {
    let failing: Vec<_> = resources.iter().copied().filter(|located| located.resource.apply_fails).collect();
    if failing.is_empty() {
        return None;
    }
    Some(figure("The apply", "Fails", format!("At {}", names(&failing))))
}

fn timeout(results: &Results, resources: &[Located]) -> Option<Fact> {
    let slow: Vec<_> = resources.iter().filter(|located| times_out(located.resource)).collect();
    let timeout = effect::timeout(slow.first()?.resource)?;
    let note = if results.is_fleet() {
        format!("In {}", count(distinct(slow.iter().map(|located| &located.plan.name)).len(), "workspace"))
    } else {
        format!("At {}; allow it {} h", duration(timeout.allowed_minutes), timeout.hours_needed)
    };
    Some(figure("The apply", "Likely times out", note))
}

/// How much one kind of effect takes.
fn extent(happening: &Happening, resources: &[Located]) -> Option<Fact> {
    if happening.is_held_back {
        return None;
    }
    let names = names(&happening.resources);
    let what = match happening.kind {
        Kind::Harm(harm) => return harm_extent(harm, resources),
        Kind::Impact(Impact::ClusterDestroyed | Impact::PoolDestroyed) => "destroyed",
        Kind::Impact(Impact::NodesRecreated) => "recreated",
        Kind::Impact(Impact::NodesRecreatedLater) => "recreated later",
        Kind::Impact(_) | Kind::WorkloadsDown | Kind::WorkloadsAtRisk | Kind::TeamRule => return None,
    };
    let label = capitalised(&format!("{}s {what}", happening.node_noun()));
    let place = if happening.workspaces() > 1 { count(happening.workspaces(), "workspace") } else { names };
    Some(figure(&label, range(happening.nodes()?), format!("In {place}")))
}

/// It counts every resource that has the label. Of a single one, the headline and its row say it all.
fn harm_extent(harm: Harm, resources: &[Located]) -> Option<Fact> {
    let has_label =
        |it: &Located| it.standing().badges().iter().any(|badge| badge.topic == Topic::Harm(harm));
    let harmed: Vec<Located> = resources.iter().copied().filter(has_label).collect();
    let note = match harmed.iter().filter(|located| located.resource.apply_fails).count() {
        0 => names(&harmed),
        failing => format!("The apply fails at {failing} of them"),
    };
    (harmed.len() > 1).then(|| figure(labels::harm(harm), count(harmed.len(), "resource"), note))
}

/// The nodes of the one cluster that loses some on the way.
fn capacity(resources: &[Located]) -> Option<Fact> {
    let capacities = resources.iter().filter_map(|located| located.resource.capacity);
    let Capacity { before, lowest, after } = capacities.exactly_one().ok()?;
    if lowest >= before || resources.iter().any(|located| located.resource.apply_fails) {
        return None;
    }
    if lowest < after {
        return Some(figure(
            "Nodes in the cluster",
            format!("{before} → {lowest} → {after}"),
            "Today, at the lowest, and after",
        ));
    }
    Some(figure("Nodes in the cluster", format!("{before} → {after}"), "Today, and when the apply ends"))
}

/// The machine family whose need for quota grows most. Workspaces may be in different projects.
fn vcpus(resources: &[Located]) -> Option<Fact> {
    let sized = resources.iter().filter(|located| !located.resource.vcpus.is_empty());
    sized.clone().map(|located| &located.plan.name).all_equal_value().ok()?;
    let all: Vec<&Vcpus> = sized.flat_map(|located| &located.resource.vcpus).collect();
    let mut sums = Vec::new();
    for of_family in groups(&all, |vcpus| &vcpus.family) {
        let mut sum = of_family[0].clone();
        for vcpus in &of_family[1..] {
            sum.before = sum.before.saturating_add(vcpus.before);
            sum.after = sum.after.saturating_add(vcpus.after);
        }
        sums.push(sum);
    }
    let sum = sums.iter().max_by_key(|sum| sum.after.saturating_sub(sum.before))?;
    if sum.after <= sum.before {
        return None;
    }
    let note = format!("{}, in the pools that change", code(&sum.family));
    Some(figure("Quota", format!("{} → {} vCPUs", sum.before, sum.after), note))
}

/// What the rolls need beyond today's size, or else how far they shrink it.
fn quota(resources: &[Located]) -> Option<Fact> {
    let schedules: Vec<_> =
        resources.iter().filter_map(|located| located.resource.rolling_schedule()).collect();
    let [schedule] = schedules.as_slice() else { return None };
    let totals = schedule.totals();
    let (today, lowest) = (schedule.nodes?.min, totals.lowest_capacity?);
    if lowest < today {
        return Some(figure("Lowest capacity", format!("{lowest} of {today}"), "While the roll runs"));
    }
    Some(figure("Quota", count(totals.peak_extra_vms?, "extra VM"), "No capacity is lost"))
}

fn can_it_be_avoided(resources: &[Located], worst: &Happening, spared: &Spared) -> Fact {
    let avoidable = avoidance::overall(resources, spared);
    let (value, note) = match avoidable {
        Avoidable::Entirely => ("Yes, entirely", "No edit needs this disruption".to_owned()),
        Avoidable::Partly => {
            let remaining = avoidance::worst_remaining(resources, spared);
            ("Partly", remaining.map(|clause| format!("Even so, {clause}")).unwrap_or_default())
        }
        Avoidable::No => ("Not as written", what_brings_it(worst)),
    };
    Fact { question: Question::CanItBeAvoided(avoidable), ..figure("Can I avoid it?", value, note) }
}

fn what_brings_it(worst: &Happening) -> String {
    let mut attributes = Vec::new();
    for Located { resource, .. } in &worst.resources {
        if resource.action == Action::Replace {
            // A value that is not known yet was not edited, but follows another change.
            let edits = resource.telling_changes().filter(|change| *change.after != Value::Unknown);
            attributes.extend(edits.map(|change| resource.changes.attribute(change)));
        }
        if resource.action != Action::Update {
            continue;
        }
        let is_behind_it = |finding: &&Finding| match worst.kind {
            Kind::Impact(impact) => finding.impact == impact,
            Kind::Harm(harm) => finding.harms.contains(&harm),
            Kind::TeamRule => finding.is_of_a_team(),
            Kind::WorkloadsDown | Kind::WorkloadsAtRisk => finding.impact >= Impact::Live,
        };
        for finding in resource.findings.iter().filter(is_behind_it) {
            attributes
                .extend(resource.changes_behind(finding).map(|change| resource.changes.attribute(change)));
        }
    }
    if attributes.is_empty() {
        let Located { resource, .. } = worst.resources[0];
        return match resource.caused_by.last() {
            Some(cause) if is_destroyed(resource) => {
                format!("It comes with the replacement of {}", code(cause))
            }
            Some(cause) => format!("It comes with the change to {}", code(cause)),
            None => format!("The plan asks for this on {}", worst.names(Naming::Names, "resource")),
        };
    }
    format!("It comes with the change to {}", list(distinct(attributes).into_iter().map(code)))
}
