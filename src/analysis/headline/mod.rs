//! The verdict in plain words.

mod effects;
mod fleet;
mod mentions;
mod names;

use crate::report::facts::Headline;
use crate::report::prose::{count, list};
use crate::report::{Action, Impact, PlanReport, ResourceReport, Status};

pub fn of_report(plans: &[PlanReport], unread: usize) -> Headline {
    let mut headline = match plans {
        [] => Headline::default(),
        [plan] => plan.headline_parts.0.clone(),
        _ => fleet::headline(plans),
    };
    if unread > 0 {
        headline.caveats.insert(0, format!("{} could not be read.", count(unread, "input")));
    }
    headline
}

pub fn of_plan(plan: &PlanReport) -> Headline {
    let mut headline = Headline::default();
    match plan.status {
        Status::Errored => headline.caveats.push("The plan errored, so it does not show everything.".into()),
        Status::Incomplete => {
            headline.caveats.push("The plan is incomplete, so it does not show everything.".into())
        }
        Status::Complete => {}
    }
    if let Some(actions) = actions(plan) {
        headline.terraform_says = Some(format!("Terraform says {actions}."));
        headline.effects = effects::sentences(plan);
        headline.effects.extend(mentions::sentences(plan));
        headline.others = Some(others(&plan.resources));
    } else if plan.status == Status::Complete {
        let sentence =
            if plan.outputs.is_empty() { "Terraform plans no changes." } else { "Only outputs change." };
        headline.terraform_says = Some(sentence.into());
    }
    headline
}

/// "2 updates in place and 1 replacement". `None` if the plan lists nothing.
fn actions(plan: &PlanReport) -> Option<String> {
    let tally =
        |holds: fn(&ResourceReport) -> bool| plan.resources.iter().filter(|entry| holds(entry)).count();
    let replaced = tally(|resource| resource.action == Action::Replace);
    let mut parts = Vec::new();
    // These come from the summary, which also counts what a link left out.
    parts.extend(counted((plan.summary.add as usize).saturating_sub(replaced), "creation", ""));
    parts.extend(counted(plan.summary.change as usize, "update", " in place"));
    parts.extend(counted(replaced, "replacement", ""));
    parts.extend(counted((plan.summary.destroy as usize).saturating_sub(replaced), "deletion", ""));
    if parts.is_empty() {
        parts.extend(counted(tally(|resource| resource.moved_from.is_some()), "move", ""));
        parts.extend(counted(tally(|resource| resource.imported), "import", ""));
        parts.extend(counted(
            tally(|resource| resource.action == Action::Forget),
            "removal",
            " from the state",
        ));
        parts.extend(counted(tally(|resource| resource.action == Action::Read), "read", ""));
        parts.extend(counted(
            tally(|resource| resource.action == Action::Unrecognised),
            "unrecognised action",
            "",
        ));
    }
    if !parts.is_empty() {
        Some(list(parts))
    } else if plan.resources.is_empty() {
        None
    } else {
        Some("no changes".into())
    }
}

fn counted(number: usize, noun: &str, ending: &str) -> Option<String> {
    (number > 0).then(|| count(number, noun) + ending)
}

/// Counts the resources that no sentence names. Whatever has a harm gets a sentence.
fn others<'a>(resources: impl IntoIterator<Item = &'a ResourceReport>) -> String {
    let (mut destroyed, mut unassessed) = (0, 0);
    for resource in resources {
        match resource.impact {
            Impact::ResourceDestroyed if resource.harms.is_empty() => destroyed += 1,
            Impact::NotAssessed => unassessed += 1,
            _ => {}
        }
    }
    if destroyed + unassessed == 0 {
        return "No other resource is destroyed or left unassessed.".into();
    }
    format!("Other resources: {destroyed} destroyed, {unassessed} not assessed.")
}
