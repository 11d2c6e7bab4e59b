//! How an apply stands while it runs.

use super::{labels, rounded_duration, short_name};
use crate::follow::{Follower, Pace, Watch, is_carried_out};
use crate::prose::{code, count, list, minutes};
use crate::report::{Range, SeenNodes};
use crate::results::{PlanResult, ResourceResult};
use crate::roll::Schedule;

#[derive(Debug, Default)]
pub struct Status {
    /// Prose.
    pub text: String,
    /// The text without its times. A log prints the line when this is new, and never for an empty one.
    pub news: String,
    /// How much of how much.
    pub bar: Option<(u32, u32)>,
    pub is_trouble: bool,
}

fn news(text: String, is_trouble: bool) -> Status {
    Status { news: text.clone(), text, bar: None, is_trouble }
}

/// What matters most comes first, since a small terminal cuts the rest.
pub fn status(follower: &Follower, plan: &PlanResult, now: u32) -> Vec<Status> {
    let changes: Vec<_> = plan.resources.iter().filter(|it| is_carried_out(it.action)).collect();
    let done = changes.iter().filter(|it| follower.log.has_finished(&it.address, it.action)).count();
    let text = format!("{done} of {} done, after {}", count(changes.len(), "change"), labels::seconds(now));
    let mut lines =
        vec![Status { text, bar: Some((done as u32, changes.len() as u32)), ..Status::default() }];

    let mut others = Vec::new();
    for resource in changes.iter().filter(|it| follower.log.running.contains(&it.address)) {
        let (seconds, nodes) = (follower.seconds(&resource.address, now), follower.nodes(&resource.address));
        lines.extend(nodes.as_ref().and_then(|nodes| turnover(resource, nodes)));
        if let Some(schedule) = resource.rolling_schedule() {
            lines.push(time(resource, schedule, seconds, nodes.as_ref()));
        } else {
            let text = format!("{}: {}", code(&resource.address), labels::seconds(seconds));
            others.push(Status { text, ..Status::default() });
        }
    }
    for watch in &follower.watches {
        lines.extend(cluster(watch, now));
    }
    lines.extend(others);
    lines
}

fn turnover(resource: &ResourceResult, nodes: &SeenNodes) -> Option<Status> {
    let name = code(short_name(resource));
    let Some(expected @ 1..) = nodes.expected else {
        let text = format!("{name}: {} gone", count(nodes.gone(), "node"));
        return (nodes.gone() > 0).then(|| news(text, nodes.went_unforeseen()));
    };
    let verb = if resource.rolling_schedule().is_some() { "replaced" } else { "gone" };
    let text = format!("{name}: {} of {} {verb}", nodes.gone(), count(expected, "node"));
    Some(Status { bar: Some((nodes.gone(), expected)), ..news(text, false) })
}

/// The time that a roll has left, against Terraform's timeout.
fn time(resource: &ResourceResult, schedule: &Schedule, seconds: u32, nodes: Option<&SeenNodes>) -> Status {
    let (name, spent) = (code(short_name(resource)), seconds / 60);
    let left = Pace::minutes_left(schedule, seconds, nodes);
    let pace = nodes.and_then(|nodes| Pace::seen(schedule, nodes));
    let mut text = match left {
        None => format!("{name}: the time left is not known"),
        _ if nodes.is_some_and(|nodes| nodes.gone() > 0 && nodes.expected == Some(nodes.gone())) => {
            format!("{name}: the last wave is done")
        }
        Some(Range { max: 0, .. }) => format!("{name}: it should have ended by now"),
        Some(left) if pace.is_some() => format!("{name}: {} left at this pace", rounded_duration(left)),
        Some(left) => format!("{name}: {} left", rounded_duration(left)),
    };
    let mut is_late = false;
    match schedule.timeout_minutes.map(|allowed| allowed.min) {
        // Terraform does not say which call it is at, and each has its own time.
        Some(allowed) if schedule.totals().rolls > 1 && !schedule.shares_timeout => {
            text += &format!("; Terraform waits {} for each roll", minutes(allowed));
        }
        Some(allowed) => {
            let patience = allowed.saturating_sub(spent);
            is_late = left.is_some_and(|left| left.min > patience);
            let joint = if is_late { ", but" } else { ";" };
            text += &format!("{joint} Terraform times out in {}", minutes(patience));
        }
        None => {}
    }
    let state = (is_late, left.map(|left| left.max == 0), pace.map(|pace| pace.waves));
    let bar = left.filter(|_| nodes.is_none()).map(|left| (spent, spent.saturating_add(left.max)));
    Status { text, news: format!("{} {state:?}", resource.address), bar, is_trouble: is_late }
}

fn cluster(watch: &Watch, now: u32) -> Vec<Status> {
    if let Some(trouble) = &watch.trouble {
        let text = format!("The {} cannot be seen, and the apply goes on. {trouble}", watch.name);
        return vec![Status { text, ..news(watch.name.clone(), true) }];
    }
    let mut lines = Vec::new();
    if !watch.down.is_empty() {
        lines.push(news(format!("No ready pod: {}", list(watch.down.iter().map(code))), true));
    } else if !watch.ever_down.is_empty() {
        lines.push(news("Every workload has a ready pod again".into(), false));
    }
    if !watch.stranded.is_empty() {
        lines.push(news(
            format!("Pods with nowhere to land: {}", list(watch.stranded.iter().map(code))),
            true,
        ));
    }
    let mut unheld = Vec::new();
    for (node, hold) in watch.pools.iter().flat_map(|pool| &pool.draining) {
        let Some(hold) = hold else {
            unheld.push(code(node));
            continue;
        };
        let budgets = list(hold.budgets.iter().map(code));
        let seconds = now.saturating_sub(hold.since);
        let time = if seconds > 0 { format!(" for {}", labels::seconds(seconds)) } else { String::new() };
        let noun = if hold.budgets.len() == 1 { "the budget" } else { "the budgets" };
        let text = format!("Draining {}, held{time} by {noun} {budgets}", code(node));
        lines.push(Status { text, ..news(format!("{node} {budgets} {}", seconds >= 60), true) });
    }
    if !unheld.is_empty() {
        lines.push(news(format!("Draining {}", list(unheld)), false));
    }
    lines
}
