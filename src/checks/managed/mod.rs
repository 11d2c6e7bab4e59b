//! What the managed Kubernetes services share: the way from the rules that hold to findings and calls. A platform
//! brings the order of its calls and its arithmetic.

pub mod capacity;
pub mod clusters;
pub mod destroy;
pub mod drains;
pub mod needed;
pub mod ranges;
pub mod timeouts;
mod update;

pub use update::Update;

use crate::catalog::facts::managed as facts;
use crate::judge::Family;
use crate::judge::values::{is_hidden, version_numbers};
use crate::plan::Value;

pub static FAMILY: Family = Family { relations: &[needed::relate], ..Family::EMPTY };

/// By how many minor versions Kubernetes goes up, or down if it is negative.
pub fn minor_steps(old: &Value, new: &Value) -> Option<i64> {
    let minor = |version: &Value| match version_numbers(version)[..] {
        [1, minor, ..] if !is_hidden(version) => i64::try_from(minor).ok(),
        _ => None,
    };
    Some(minor(new)? - minor(old)?)
}
