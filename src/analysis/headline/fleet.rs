//! The verdict on several workspaces, which says in how many of them each thing happens.

use super::effects::{impacts_to_tell, suffers};
use crate::report::facts::Headline;
use crate::report::{Harm, Impact, PlanReport, Status};

pub fn headline(plans: &[PlanReport]) -> Headline {
    let mut shares = Shares { plans, has_named_workspaces: false };
    let mut headline = Headline::default();
    let is_not_whole = |plan: &PlanReport| plan.status != Status::Complete;
    headline.caveats.extend(shares.sentence("The plan is errored or incomplete", is_not_whole));
    headline.effects.extend(shares.sentence("The apply is expected to fail", PlanReport::apply_fails));

    let worst = plans.iter().map(|plan| plan.verdict).max().unwrap_or_default();
    let (destructions, milder): (Vec<_>, Vec<_>) =
        impacts_to_tell(worst).partition(|&impact| impact >= Impact::PoolDestroyed);
    for impact in destructions {
        headline.effects.extend(shares.of_impact(impact));
    }
    for harm in Harm::ALL {
        headline.effects.extend(shares.sentence(what_harm_does(*harm), |plan| has_harm(plan, *harm)));
    }
    for impact in milder {
        headline.effects.extend(shares.of_impact(impact));
    }
    if headline.effects.is_empty() && worst <= Impact::Live {
        headline.effects.push(format!("No listed change in the {} workspaces disrupts a node.", plans.len()));
    }
    headline.others = Some(super::others(plans.iter().flat_map(|plan| &plan.resources)));
    headline
}

/// The downtime of a destroyed cluster goes without saying.
fn has_harm(plan: &PlanReport, harm: Harm) -> bool {
    plan.resources
        .iter()
        .any(|resource| resource.harms.contains(&harm) && resource.impact != Impact::ClusterDestroyed)
}

fn what_harm_does(harm: Harm) -> &'static str {
    match harm {
        Harm::DataLoss => "Data is lost",
        Harm::Exposure => "Something is opened to the world",
        Harm::Downtime => "Something goes down",
        Harm::AccessLoss => "Access is lost",
    }
}

/// `None` for the impacts that are calm, or that a harm or the count of other resources tells.
fn what_impact_does(impact: Impact) -> Option<&'static str> {
    match impact {
        Impact::ClusterDestroyed => Some("A cluster is destroyed"),
        Impact::PoolDestroyed => Some("Pools are destroyed"),
        Impact::NodesRecreated => Some("Nodes are recreated"),
        Impact::NodesRemoved => Some("Nodes are removed"),
        Impact::NodesRecreatedLater => Some("Nodes are recreated later"),
        Impact::Unknown => Some("The effect is not established"),
        Impact::ControlPlane => Some("The control plane restarts"),
        Impact::ResourceDestroyed
        | Impact::Disrupted
        | Impact::NotAssessed
        | Impact::Live
        | Impact::NodesAdded
        | Impact::None => None,
    }
}

struct Shares<'a> {
    plans: &'a [PlanReport],
    /// The first sentence says "2 of 5 workspaces", and later ones only "1 of 5".
    has_named_workspaces: bool,
}

impl Shares<'_> {
    /// A workspace counts for each of its effects, not only for its worst.
    fn of_impact(&mut self, impact: Impact) -> Option<String> {
        let has_it = |plan: &PlanReport| plan.resources.iter().any(|resource| suffers(resource, impact));
        self.sentence(what_impact_does(impact)?, has_it)
    }

    fn sentence(&mut self, what: &str, holds: impl Fn(&PlanReport) -> bool) -> Option<String> {
        let total = self.plans.len();
        let share = match self.plans.iter().filter(|plan| holds(plan)).count() {
            0 => return None,
            2 if total == 2 => "both".into(),
            all if all == total => format!("all {all}"),
            some => format!("{some} of {total}"),
        };
        let noun = if self.has_named_workspaces { "" } else { " workspaces" };
        self.has_named_workspaces = true;
        Some(format!("{what} in {share}{noun}."))
    }
}
