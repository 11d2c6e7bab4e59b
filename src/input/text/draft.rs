//! A text plan while it is read, and the checks that decide whether it is whole.

use super::apply::ApplyLog;
use super::header::Totals;
use crate::plan::{Action, Notice, Plan, Resource};

#[derive(Default)]
pub struct Draft {
    pub plan: Plan,
    pub apply_log: ApplyLog,
    /// The list of actions has begun.
    pub listing: bool,
    pub in_drift: bool,
    /// Its `Plan:` line or another ending was seen.
    pub ended: bool,
    pub totals: Option<Totals>,
    pub invocations: u32,
}

impl Draft {
    pub fn named(name: String) -> Self {
        Self { plan: Plan { name, ..Plan::default() }, ..Self::default() }
    }

    pub fn note(&mut self, notice: Notice) {
        if self.plan.notices.last() != Some(&notice) {
            self.plan.notices.push(notice);
        }
    }

    pub fn end(&mut self, totals: Option<Totals>) {
        self.ended = true;
        self.totals = totals.or(self.totals);
    }

    /// A `Plan:` line with nothing before it, as comments put above the details.
    fn is_summary_only(&self) -> bool {
        self.totals.is_some()
            && !self.listing
            && self.plan.resources.is_empty()
            && self.plan.notices.is_empty()
    }

    fn into_plan(mut self) -> Plan {
        let count = |counts: fn(&Resource) -> bool| self.plan.resources.iter().filter(|r| counts(r)).count();
        let imports = count(|resource| resource.imported);
        let forgets = count(|resource| resource.action == Action::Forget || resource.forgets_old);
        match self.totals {
            Some(totals)
                if totals.summary != self.plan.summary()
                    || totals.imports as usize != imports
                    || totals.forgets as usize > forgets =>
            {
                self.note(Notice::Miscounted(totals.summary));
            }
            Some(_) => {}
            None if self.plan.notices.contains(&Notice::Errored) => {}
            None if !self.ended || !self.plan.resources.is_empty() => self.note(Notice::Cut),
            None => {}
        }
        let invocations = self.invocations.max(self.totals.map_or(0, |totals| totals.invocations));
        if invocations > 0 {
            self.note(Notice::Invokes(invocations));
        }
        self.note(Notice::FromText);
        self.apply_log.attach(&mut self.plan.resources);
        self.plan
    }
}

pub fn finish(drafts: Vec<Draft>) -> Vec<Plan> {
    let mut kept: Vec<Draft> = Vec::new();
    for mut draft in drafts {
        // `terraform apply` without a saved plan prints the plan again.
        let repeated = |earlier: &mut Draft| {
            earlier.totals == draft.totals
                && (draft.plan.name.is_empty() || earlier.plan.name.is_empty())
                && (earlier.is_summary_only()
                    || (draft.apply_log.has_begun() && earlier.plan.resources == draft.plan.resources))
        };
        if let Some(earlier) = kept.pop_if(repeated)
            && draft.plan.name.is_empty()
        {
            draft.plan.name = earlier.plan.name;
        }
        kept.push(draft);
    }
    kept.into_iter().map(Draft::into_plan).collect()
}
