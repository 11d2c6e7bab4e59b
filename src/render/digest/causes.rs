//! Changes that touch nothing by themselves but bring others about. Their own impact would read as harmless.

use std::collections::HashSet;

use crate::report::labels::{self, Badge};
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

    /// What stands before a finding's title.
    pub fn badge(&self, group: &Group) -> Badge {
        let mut members = group.members.iter().map(|member| (member, member.resource_in(self.report)));
        if members.clone().all(|(member, resource)| self.is_only_a_cause(member.plan, resource)) {
            return Badge::Cause;
        }
        members.next().map_or(Badge::Impact(group.impact), |(member, resource)| {
            labels::finding(&resource.findings[member.finding])
        })
    }
}
