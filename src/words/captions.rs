//! What the page says of its own rows and drawings.

use crate::prose::count;
use crate::report::Action;
use crate::roll::Overrun;

pub const VALUES_LEFT_OUT: &str = "The link left out the values of this change. The plan itself has them.";
pub const CHECK_FAILED: &str = "This check failed.";
pub const DELETED_OUTSIDE: &str = "It was deleted outside Terraform.";
pub const NOT_ASSESSED: &str = "No rule covers this change. Read the change yourself.";
pub const PARTLY_ASSESSED: &str =
    "The findings do not tell all that this change does. Read the change yourself.";
pub const SAME_CHANGE: &str = "These resources get the same new values. The first of them changes like this.";

pub const NEEDS_AN_AMOUNT: &str = "A roll needs at least one of `max_surge` and `max_unavailable` above 0.";
pub const TAKES_ONE_AMOUNT: &str = "Here only one of `max_surge` and `max_unavailable` can be above 0.";
pub const MINUTES_OUT_OF_ORDER: &str = "The first number of minutes must not be greater than the second.";

pub fn not_a_number(name: &str, least: u32, most: u32) -> String {
    format!("{name} must be a whole number from {least} to {most}.")
}

pub fn too_many_at_once(most: u32) -> String {
    format!("At most {most} nodes go at once, so the two must not add up to more.")
}

pub fn timeout_marker(overrun: Option<Overrun>) -> &'static str {
    match overrun {
        Some(Overrun::Certain) => "Terraform times out",
        Some(Overrun::Likely) => "Terraform likely times out",
        Some(Overrun::Possible) => "Terraform may time out",
        None => "Terraform's timeout",
    }
}

/// In the order in which they follow the resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Checks,
    PermanentDiffs,
    Drift,
    Outputs,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Self::Checks => "Failed checks",
            Self::PermanentDiffs => "Permanent diffs",
            Self::Drift => "Changed outside Terraform",
            Self::Outputs => "Outputs",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Checks => "Conditions that did not hold when the plan was made.",
            Self::PermanentDiffs => "These diffs touch nothing that runs, and come back after every apply.",
            Self::Drift => {
                "What Terraform found changed since the last apply. It is the past, and is not counted."
            }
            Self::Outputs => "Output values that change. They touch nothing that runs.",
        }
    }
}

pub fn unchanged_button(action: Action, is_shown: bool) -> Option<&'static str> {
    match action {
        Action::Create | Action::Read | Action::Invoke => None,
        _ if is_shown => Some("Hide the other attributes"),
        Action::Delete | Action::Forget => Some("Show all its attributes"),
        _ => Some("Show unchanged attributes"),
    }
}

/// `rolls` counts those of the pool, and is 0 if no lane is drawn. `elsewhere` counts the workloads that
/// other resources list.
pub fn of_lanes(rolls: u32, elsewhere: usize) -> String {
    let mut sentences = Vec::new();
    if rolls > 0 {
        sentences.push("Ready replicas, in one order of nodes. The platform may pick another.".to_owned());
    }
    if rolls > 1 {
        sentences.push("What any of the pool's rolls does is drawn on this one.".into());
    }
    if elsewhere > 0 {
        sentences
            .push(format!("Other changes reach {} first, and list those.", count(elsewhere, "workload")));
    }
    sentences.join(" ")
}
