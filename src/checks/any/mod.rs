//! What holds for a resource of any type, and needs the whole plan in view.

mod address_changed;
mod autoscalers;
mod general;
mod in_the_way;
mod new_parents;
mod provisioners;
mod state_only;
mod type_changed;
mod undone;

use crate::catalog::facts::any as facts;
use crate::judge::Family;

pub static FAMILY: Family = Family {
    kinds: &[&state_only::KIND],
    relations: &[
        new_parents::relate,
        super::access::relate,
        address_changed::relate,
        type_changed::relate,
        in_the_way::relate,
        provisioners::relate,
        autoscalers::relate,
        undone::relate,
    ],
    functions: &[general::FUNCTIONS, undone::FUNCTIONS],
    assess: state_only::assess,
    ..Family::EMPTY
};
