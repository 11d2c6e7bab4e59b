//! The verdict in plain words.

mod effects;

use crate::report::prose::{count, list};
use crate::report::{Action, Impact, PlanReport, ResourceReport, Status};

pub fn overall(plans: &[PlanReport], unread: usize) -> String {
    let mut sentences = Vec::new();
    if unread > 0 {
        sentences.push(format!("{} could not be read.", count(unread, "input")));
    }
    match plans {
        [] => {}
        [plan] => sentences.push(plan.headline.clone()),
        _ => sentences.extend(of_many(plans)),
    }
    sentences.join(" ")
}

fn of_many(plans: &[PlanReport]) -> Vec<String> {
    // Only the first share needs to say of what.
    let mut noun = " workspaces";
    let mut share = |holds: &dyn Fn(&PlanReport) -> bool| {
        let share = match plans.iter().filter(|plan| holds(plan)).count() {
            0 => return None,
            2 if plans.len() == 2 => "both".into(),
            some if some == plans.len() => format!("all {some}"),
            some => format!("{some} of {}", plans.len()),
        };
        Some(share + std::mem::take(&mut noun))
    };
    let mut sentences = Vec::new();
    sentences.extend(
        share(&|plan| plan.status != Status::Complete)
            .map(|share| format!("The plan is errored or incomplete in {share}.")),
    );
    sentences.extend(
        share(&PlanReport::apply_fails).map(|share| format!("The apply is expected to fail in {share}.")),
    );
    let worst = plans.iter().map(|plan| plan.verdict).max().unwrap_or_default();
    for &impact in Impact::ALL.iter().filter(|&&impact| impact == worst || impact >= Impact::Unknown) {
        let what = match impact {
            Impact::ClusterDestroyed => "A cluster is destroyed",
            Impact::PoolDestroyed => "Pools are destroyed",
            Impact::NodesRecreated => "Nodes are recreated",
            Impact::NodesRemoved => "Nodes are removed",
            Impact::NodesRecreatedLater => "Nodes are recreated later",
            Impact::Unknown => "The effect is not established",
            Impact::ControlPlane => "The control plane restarts",
            Impact::ResourceDestroyed | Impact::NotAssessed => continue,
            _ => {
                sentences
                    .push(format!("No listed change in the {} workspaces disrupts a node.", plans.len()));
                continue;
            }
        };
        // A workspace counts for each of its effects, not only for its worst.
        let has_it = |plan: &PlanReport| plan.resources.iter().any(|it| effects::suffers(it, impact));
        sentences.extend(share(&has_it).map(|share| format!("{what} in {share}.")));
    }
    sentences.push(others(plans.iter().flat_map(|plan| &plan.resources)));
    sentences
}

pub fn of_plan(plan: &PlanReport) -> String {
    let mut sentences = Vec::new();
    match plan.status {
        Status::Errored => sentences.push("The plan errored, so it does not show everything.".into()),
        Status::Incomplete => {
            sentences.push("The plan is incomplete, so it does not show everything.".into())
        }
        Status::Complete => {}
    }
    let Some(claim) = claim(plan) else {
        if plan.status == Status::Complete {
            sentences.push(format!(
                "Terraform plans no changes{}.",
                if plan.outputs.is_empty() { "" } else { " but to outputs" }
            ));
        }
        return sentences.join(" ");
    };
    sentences.push(claim);
    sentences.extend(effects::sentences(plan));
    sentences.push(others(plan.resources.iter()));
    sentences.join(" ")
}

/// "Terraform says 2 updates in place and 1 replacement."
fn claim(plan: &PlanReport) -> Option<String> {
    let tally =
        |holds: &dyn Fn(&ResourceReport) -> bool| plan.resources.iter().filter(|entry| holds(entry)).count();
    let of = |action: Action| tally(&|resource| resource.action == action);
    let replaced = of(Action::Replace);
    // From the summary, which also counts what a link left out.
    let parts = [
        ((plan.summary.add as usize).saturating_sub(replaced), "creation", ""),
        (plan.summary.change as usize, "update", " in place"),
        (replaced, "replacement", ""),
        ((plan.summary.destroy as usize).saturating_sub(replaced), "deletion", ""),
    ];
    let minor = [
        (tally(&|resource| resource.moved_from.is_some()), "move", ""),
        (tally(&|resource| resource.imported), "import", ""),
        (of(Action::Forget), "removal", " from the state"),
        (of(Action::Read), "read", ""),
        (of(Action::Unrecognised), "unrecognised action", ""),
    ];
    let spell = |parts: &[(usize, &str, &str)]| {
        let present = parts.iter().filter(|part| part.0 > 0);
        Some(list(present.map(|(number, noun, rest)| count(*number, noun) + rest)))
            .filter(|text| !text.is_empty())
    };
    let text = spell(&parts)
        .or_else(|| spell(&minor))
        .or((!plan.resources.is_empty()).then(|| "no changes".into()))?;
    Some(format!("Terraform says {text}."))
}

fn others<'a>(resources: impl Iterator<Item = &'a ResourceReport> + Clone) -> String {
    let tally = |impact: Impact| resources.clone().filter(|resource| resource.impact == impact).count();
    match (tally(Impact::ResourceDestroyed), tally(Impact::NotAssessed)) {
        (0, 0) => "No other resource is destroyed or left unassessed.".into(),
        (destroyed, unassessed) => {
            format!("Other resources: {destroyed} destroyed, {unassessed} not assessed.")
        }
    }
}
