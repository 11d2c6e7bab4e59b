//! Why a repair is refused. No message quotes a value from the state, because it holds secrets.

use crate::input::InputError;
use crate::plan::Address;
use crate::prose::code;

#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Plan(#[from] InputError),
    #[error(
        "Text, links and saved reports may leave keepers out. Use the JSON plan: \
         `terraform show -json tfplan > plan.json`."
    )]
    NotJson,
    #[error(
        "This plan is mixed with the lines of a log. Use the file itself: `terraform show -json tfplan > plan.json`."
    )]
    InsideLog,
    #[error("This holds {0} plans, and a state belongs to one. Save each in a file of its own.")]
    SeveralPlans(usize),
    #[error("This holds a plan and something that could not be read, which may be a newer plan. {0}")]
    PartlyUnread(String),
    #[error("This plan is errored or incomplete, so it may hide a real change. Make a full plan first.")]
    Partial,
    #[error(
        "The plan does not list {}, so it may hide a real change. Make a full plan, with no `-target` or \
         `-exclude`, in the same workspace as the state.",
        code(.0)
    )]
    NotListed(String),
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
    Mismatch(Address, Mismatch),
    #[error("This state already has the new keepers of {}. Plan again.", code(.0))]
    AlreadyRepaired(Address),
}

/// How the state differs from the plan at one address.
#[derive(Debug, thiserror::Error)]
pub enum Mismatch {
    #[error("is not in it")]
    Missing,
    #[error("is another object")]
    OtherObject,
    #[error("has other keepers")]
    OtherKeepers,
}
