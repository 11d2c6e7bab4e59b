//! Changes that touch nothing by themselves but bring others about. Their own impact would read as harmless.

use std::collections::HashSet;

use crate::report::{Group, Impact, Report, ResourceReport};

/// The plan and address of each change that brings another about.
pub struct Causes<'a> {
    report: &'a Report,
    all: HashSet<(usize, &'a str)>,
}

impl<'a> Causes<'a> {
    pub fn of(report: &'a Report) -> Self {
        let all = report.plans.iter().enumerate().flat_map(|(plan, entry)| {
            let addresses = entry.resources.iter().flat_map(|resource| &resource.caused_by);
            addresses.map(move |address| (plan, address.as_str()))
        });
        Self { report, all: all.collect() }
    }

    pub fn is_only_a_cause(&self, plan: usize, resource: &ResourceReport) -> bool {
        resource.impact == Impact::None
            && !resource.apply_fails
            && self.all.contains(&(plan, resource.address.as_str()))
    }

    pub fn are_only_causes(&self, group: &Group) -> bool {
        group.members.iter().all(|member| self.is_only_a_cause(member.plan, member.resource_in(self.report)))
    }
}
