//! Says what a Terraform plan will really do to GKE, EKS or AKS and to what runs there, why, and how to
//! avoid it. To learn which workloads go down, give [`analyze_all`] a cluster snapshot beside the plan.
//! A file of a team's own rules is one more input too.
//!
//! ```
//! let plan = br#"{"format_version": "1.2", "resource_changes": [{
//!     "address": "google_container_node_pool.web",
//!     "change": {
//!         "actions": ["update"],
//!         "before": {"name": "web", "node_config": [{"image_type": "COS"}]},
//!         "after": {"name": "web", "node_config": [{"image_type": "COS_CONTAINERD"}]}
//!     }
//! }]}"#;
//! let report = nodequake::analyze("plan.json", plan)?;
//! assert_eq!(report.verdict, nodequake::report::Impact::NodesRecreated);
//! # Ok::<(), nodequake::InputError>(())
//! ```
//!
//! The library does no I/O. [`analyze`], [`analyze_all`], [`InputError`] and [`report`] are its
//! whole stable surface.

mod analysis;
#[cfg(feature = "cli")]
mod cases;
mod catalog;
mod checks;
mod decode;
mod diff;
mod drain;
mod fields;
mod follow;
mod gate;
mod groups;
mod input;
mod judge;
mod measure;
mod pack;
mod plan;
mod prose;
mod render;
mod repair;
pub mod report;
mod results;
mod roll;
mod snapshot;
mod sort;
mod view;
mod words;

pub use input::InputError;
use report::Report;

/// Analyses one input: plan JSON, plan text, a log that holds plans, a link or a saved report.
pub fn analyze(name: &str, bytes: &[u8]) -> Result<Report, InputError> {
    Ok(analysis::report(&input::read(name, bytes)?))
}

/// Analyses several named inputs together. One that cannot be read is listed in the report's `errors`.
pub fn analyze_all<N: AsRef<str>, B: AsRef<[u8]>>(inputs: impl IntoIterator<Item = (N, B)>) -> Report {
    let mut batch = input::Batch::default();
    for (name, bytes) in inputs {
        batch.add(name.as_ref(), bytes.as_ref());
    }
    analysis::report(&batch.finish())
}

/// For the project's own binaries, tests and fuzz targets. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub mod accept {
        pub use crate::gate::accept::{Acceptance, read};
    }

    pub mod analysis {
        pub use crate::analysis::{report, results};
        pub use crate::judge::Finding;
        pub use crate::results::{PlanResult, ResourceResult, Results, Standing};
    }

    #[cfg(feature = "cli")]
    pub mod cases {
        pub use crate::cases::{Case, Failure, fired, of, outcome, put, take_unknown, try_team_rules};
    }

    pub mod diff {
        pub use crate::diff::reader::{Comparison, Difference, DifferenceKind, Hints, Noise};
        pub use crate::diff::reader::{Diff, DiffRow, Reading, Sign, TextLine, Words};
        pub use crate::diff::{Edit, EditKind, edits};
    }

    pub mod words {
        pub use crate::words::{
            AccessRow, AccessTable, Chain, ChainLink, Figure, GateLine, GateText, Phase, SnapshotLine,
            Snapshots, live, real_effect, review,
        };
    }

    pub mod follow {
        pub use crate::follow::{Event, EventKind, Follower, Measured};
    }

    pub mod gate {
        #[cfg(feature = "cli")]
        pub use crate::gate::read_policy;
        pub use crate::gate::{Terms, Threshold, Whereabouts, parse_fingerprint, tidy};
        pub use crate::report::gate::LABEL_PREFIX;
    }

    pub mod input {
        pub use crate::input::{Batch, Finished, Live, MAX_BYTES, check_size, folder, is_binary_plan, read};
    }

    pub mod labels {
        pub use crate::words::labels::{action, evidence, impact, planned, seconds, summary, symbol};
    }

    pub mod pack {
        pub use crate::pack::{
            DEFAULT_BUDGET, Link, LinkOptions, Pack, SAVED_OPENING, link, link_for_comment, saved,
        };
    }

    pub mod plan {
        pub use crate::plan::{Action, Address, Reason, Step, Value, hcl_string};
    }

    pub mod prose {
        pub use crate::prose::{code, count, list, minutes, shorten, spans, visible};
    }

    pub mod render {
        pub use crate::render::{html, markdown, rules, terminal};
    }

    pub mod repair {
        pub use crate::repair::{Decision, Repair, Repaired, Scope, is_state};
    }

    pub mod roll {
        pub use crate::roll::{Amount, BlockedDrain, Counted, Method, Overrun, Roll, Surge, Timeline};
    }

    pub mod rules {
        #[cfg(feature = "bundle")]
        pub use crate::catalog::schema;
        pub use crate::catalog::team::TeamRules;
        pub use crate::catalog::{Document, Rule, Slip, all, documents, has_rule, load, path_of, pattern};
        pub use crate::checks::has_function;
    }

    pub mod view {
        pub use crate::view::*;
    }
}
