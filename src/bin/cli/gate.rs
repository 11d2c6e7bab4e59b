//! Turns the gate's flags into its terms, and its decision into words and an exit status.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use nodequake::internal::accept::{self, Acceptance};
use nodequake::internal::follow::Measured;
use nodequake::internal::gate::{self, Terms, Threshold};
use nodequake::internal::pack::Pack;
use nodequake::internal::prose::{code, count};
use nodequake::internal::rules::TeamRules;
use nodequake::report::{Gate, GateEntry};

use crate::folder::{self, Files};
use crate::{Exit, Outcome, args, files, measured, output, team, whereabouts};

/// A job's log shows this many reasons. The report has them all.
const MOST_REASONS: usize = 20;

pub const POLICY_FILE: &str = "nodequake.toml";
pub const RECOMMENDED_POLICY: &str = include_str!("init/nodequake.toml");

/// What the plans are held to.
#[derive(Default)]
pub struct Criteria {
    pub terms: Terms,
    /// The team's own.
    pub rules: TeamRules,
    /// Those that have not expired.
    pub acceptances: Vec<Acceptance>,
    /// Whether a label counts when the pull request's own author added it.
    pub author_may_approve: bool,
    pub measured: Measured,
    /// The files that the flags name.
    pub files: Vec<PathBuf>,
}

impl Criteria {
    /// Without what the files hold.
    pub fn of_flags(args: &args::Gate) -> Self {
        let terms =
            Terms { fail_on: args.fail_on.clone(), approved: args.approve.clone(), ..Terms::default() };
        let files = args.policy.iter().chain(&args.accept).chain(&args.rules).cloned().collect();
        Self { terms, files, ..Self::default() }
    }

    pub fn from_disk(args: &args::Gate, context: &args::Context) -> Outcome<Self> {
        let mut criteria = Self { measured: measured::from_disk(context)?, ..Self::of_flags(args) };
        for path in &args.rules {
            team::add(&mut criteria.rules, path, folder::read_all(path)?)?;
        }
        if let Some(path) = &args.policy {
            criteria.set_policy(path, &files::read_named(path)?, &folder::read_all)?;
        }
        if let Some(path) = &args.accept {
            criteria.accept(path, &files::read_named(path)?)?;
        }
        if !criteria.is_gate() && !args.approve.is_empty() {
            output::note("`--approve` has no effect without `--policy` or `--fail-on`.");
        }
        Ok(criteria)
    }

    pub fn is_gate(&self) -> bool {
        self.terms.policy.is_some() || !self.terms.fail_on.is_empty()
    }

    /// `read` gives the files of the rules that the policy names.
    pub fn set_policy(
        &mut self,
        path: &Path,
        bytes: &[u8],
        read: &dyn Fn(&Path) -> Outcome<Files>,
    ) -> Outcome<()> {
        let in_file = |error| files::about(path, error);
        let file = gate::read_policy(bytes).map_err(in_file)?;
        for named in &file.rules {
            let place = path.parent().unwrap_or(path).join(named);
            team::add(&mut self.rules, &place, read(&place)?)?;
            self.files.push(place);
        }
        file.check_ids(&self.rules).map_err(in_file)?;
        self.terms.policy = Some(file.policy);
        self.author_may_approve = file.author_may_approve;
        Ok(())
    }

    pub fn accept(&mut self, path: &Path, bytes: &[u8]) -> Outcome<()> {
        for acceptance in accept::read(bytes).map_err(|error| files::about(path, error))? {
            if let Some(day) = &acceptance.expires {
                let end = humantime::parse_rfc3339(&format!("{day}T23:59:59Z")).map_err(|_| {
                    files::about(path, format!("{} is not a day such as `2027-01-31`.", code(day)))
                })?;
                if end < SystemTime::now() {
                    output::note(&format!(
                        "The acceptance of {} expired on {day}.",
                        code(&acceptance.address)
                    ));
                    continue;
                }
            }
            self.acceptances.push(acceptance);
        }
        Ok(())
    }
}

/// Matches the policy and the acceptances to where each plan is, and not to how its path was spelt.
/// `sources` has the name of each plan's file.
pub fn locate_plans(pack: &mut Pack, sources: &[String]) {
    let policy = pack.gate.as_ref().and_then(|terms| terms.policy.as_ref());
    if policy.is_none() && pack.accepted.is_empty() {
        return;
    }
    let patterns = policy.map(|policy| policy.patterns());
    let mut all_names = Vec::new();
    for (plan, source) in pack.plans.iter().zip(sources) {
        let Some(place) = whereabouts::of(&plan.name, source) else { continue };
        for name in pack.accepted.iter_mut().filter_map(|acceptance| acceptance.plan.as_mut()) {
            if gate::tidy(name) == place.relative {
                name.clone_from(&plan.name);
            }
        }
        let Some(patterns) = &patterns else { continue };
        let names = patterns.names_that_count(place);
        if names != [plan.name.as_str()] {
            all_names.push((plan.name.clone(), names));
        }
    }
    if let Some(terms) = &mut pack.gate {
        terms.names.extend(all_names);
    }
}

/// Says on standard error what blocked, because the report may have gone to a file.
pub fn conclude(terms: &Terms, gate: &Gate) -> Exit {
    for fingerprint in &gate.unused_approvals {
        output::note(&format!("No change has the approved fingerprint {}.", code(fingerprint)));
    }
    if gate.passed {
        return Exit::Done;
    }
    if terms.policy.is_none() {
        let thresholds = terms.fail_on.iter().map(Threshold::name).join(",");
        output::note(&format!("`--fail-on {thresholds}` was reached."));
        return Exit::Blocked;
    }
    for entry in gate.blocked.iter().take(MOST_REASONS) {
        output::note(&blocked(entry));
    }
    if gate.blocked.len() > MOST_REASONS {
        let rest = count(gate.blocked.len() - MOST_REASONS, "more reason");
        output::note(&format!("The report has {rest}."));
    }
    Exit::Blocked
}

fn blocked(entry: &GateEntry) -> String {
    let place = entry.address.iter().chain(&entry.plan).map(code).join(" in ");
    let mut text = if place.is_empty() { "Blocked".into() } else { format!("Blocked at {place}") };
    text += &format!(". {}", entry.reason);
    if let Some(fingerprint) = &entry.fingerprint {
        text += &format!(" `--approve {fingerprint}` lets it pass.");
    }
    text
}
