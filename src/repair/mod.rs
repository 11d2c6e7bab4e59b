//! Writes a plan's new keepers into the state, where only a module upgrade changed them, so that
//! the next plan keeps the pools.

mod decide;
mod state;

pub use decide::{Decision, Left};

use crate::decode::decode;
use crate::input::{self, InputError};
use crate::pack;
use crate::plan::{Address, Notice, Plan, Resource, Status};
use crate::report::prose::code;
use state::{Instance, State};

/// No message quotes the state: it holds secrets.
#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Plan(#[from] InputError),
    #[error(
        "Text, links and saved reports may leave keepers out. Use the JSON plan: \
         `terraform show -json tfplan > plan.json`."
    )]
    NotJson,
    #[error("This holds {0} plans, and a state belongs to one. Save each in a file of its own.")]
    SeveralPlans(usize),
    #[error("This plan is errored or incomplete, so it may hide a real change. Make a full plan first.")]
    Partial,
    #[error("This is not a whole Terraform state. Make one with `terraform state pull > before.tfstate`.")]
    NotAState,
    #[error("This state is encrypted. `tofu state pull > before.tfstate` writes it decrypted.")]
    Encrypted,
    #[error("This state is format version {0}, and nodequake edits version 4.")]
    Version(u64),
    #[error(
        "This state does not match the plan: {} {}. Pull the state and plan again, in the same workspace.",
        code(.0), .1
    )]
    Mismatch(Address, &'static str),
    #[error("This state already has the new keepers of {}. Plan again.", code(.0))]
    AlreadyRepaired(Address),
}

pub struct Repaired {
    /// Byte for byte the old state in UTF-8, but for the keepers and the serial.
    pub text: String,
    pub serial: u64,
}

/// A plan that shows enough to repair from.
pub struct Repair {
    plan: Plan,
    /// One for each replaced `random_id`.
    pub decisions: Vec<Decision>,
}

impl Repair {
    pub fn from_plan(bytes: &[u8]) -> Result<Self, RepairError> {
        let [plan]: [Plan; 1] = input::read("", bytes)?
            .plans
            .try_into()
            .map_err(|plans: Vec<_>| RepairError::SeveralPlans(plans.len()))?;
        let text = decode(bytes).text;
        if plan.notices.contains(&Notice::FromText) || pack::find(text.trim_start()).is_some() {
            return Err(RepairError::NotJson);
        }
        if plan.status() != Status::Complete {
            return Err(RepairError::Partial);
        }
        Ok(Self { decisions: decide::all(&plan), plan })
    }

    pub fn is_needed(&self) -> bool {
        self.decisions.iter().any(|decision| decision.left.is_none())
    }

    /// `None` if the state matches and there is nothing to change in it.
    pub fn apply(&self, state: &[u8]) -> Result<Option<Repaired>, RepairError> {
        let text = decode(state).strict().map_err(|_| RepairError::NotAState)?;
        let state = State::read(&text)?;
        let mut edits = Vec::new();
        for decision in &self.decisions {
            let id = &self.plan.resources[decision.id];
            let instance = find(&state, id)?;
            for &named in &decision.named {
                find(&state, &self.plan.resources[named])?;
            }
            if decision.left.is_none() {
                edits.push(keepers_edit(instance, id)?);
            }
        }
        for resource in self.plan.resources.iter().filter(|resource| is_managed_pool_or_cluster(resource)) {
            find(&state, resource)?;
        }
        Ok(self.is_needed().then(|| state.with(edits)))
    }
}

/// Whether the state must hold this pool or cluster.
fn is_managed_pool_or_cluster(resource: &Resource) -> bool {
    crate::rules::kind_of(&resource.address).platform.is_some()
        && !resource.before.is_empty()
        && !resource.imported
        && resource.deposed.is_none()
}

fn find<'a, 's>(state: &'a State<'s>, resource: &Resource) -> Result<&'a Instance<'s>, RepairError> {
    let address = resource.moved_from.as_ref().unwrap_or(&resource.address);
    let mismatch = |how| RepairError::Mismatch(address.clone(), how);
    let instance = state.instance(address).ok_or_else(|| mismatch("is not in it"))?;
    let differs = |key: &&str| {
        let planned = resource.before.get(key).filter(|value| !value.is_masked() && !value.is_empty());
        planned.is_some_and(|planned| instance.attribute(key).is_none_or(|(_, stored)| stored != *planned))
    };
    if ["id", "name", "hex"].iter().any(differs) { Err(mismatch("is another object")) } else { Ok(instance) }
}

fn keepers_edit<'s>(instance: &Instance<'s>, id: &Resource) -> Result<(&'s str, String), RepairError> {
    let mismatch = || RepairError::Mismatch(id.address.clone(), "has other keepers");
    let (raw, stored) = instance.attribute("keepers").ok_or_else(mismatch)?;
    match id.after.get("keepers") {
        Some(new) if id.before.get("keepers") == Some(&stored) => Ok((raw, state::laid_out_like(raw, new))),
        new if new == Some(&stored) => Err(RepairError::AlreadyRepaired(id.address.clone())),
        _ => Err(mismatch()),
    }
}
