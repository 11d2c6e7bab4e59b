//! Decides when two resources get the same change, for every list that shows such resources as one.

use std::borrow::Cow;

use crate::diff::Leaf;
use crate::judge::Finding;
use crate::plan::Path;
use crate::report::Action;
use crate::results::ResourceResult;

/// Equal for resources of one type whose attributes get the same new values by the same action.
#[derive(PartialEq, Eq, Hash)]
pub struct SameChange<'a> {
    resource_type: &'a str,
    action: Action,
    edits: Vec<Edit<'a>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Edit<'a> {
    path: &'a Path,
    new_value: Option<Cow<'a, str>>,
}

impl<'a> SameChange<'a> {
    pub fn of_resource(resource: &'a ResourceResult) -> Self {
        Self::new(resource, resource.telling_changes())
    }

    /// Compares only the lines behind one finding.
    pub fn of_finding(resource: &'a ResourceResult, finding: &'a Finding) -> Self {
        Self::new(resource, resource.changes_behind(finding))
    }

    fn new(resource: &'a ResourceResult, changes: impl Iterator<Item = &'a Leaf<'static>>) -> Self {
        let edits = changes.map(|change| Edit { path: &change.path, new_value: change.after.as_text() });
        Self { resource_type: &resource.resource_type, action: resource.action, edits: edits.collect() }
    }
}
