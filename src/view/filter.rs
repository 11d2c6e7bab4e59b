//! Filters, and what they and the search let through.

use serde::{Deserialize, Serialize};

use super::fleet::PlanClass;
use super::label::Label;
use super::search::Search;
use super::subject::{Entry, Subject};
use crate::report::Action;
use crate::results::{Results, Standing};
use crate::sort;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// Words that must each occur in a name or a value.
    pub query: String,
    /// Empty lets every effect through.
    pub effects: Vec<Label>,
    pub action: Option<Action>,
    /// Lets through only the resources that have this one of the review's problems.
    pub problem: Option<usize>,
}

impl Filter {
    pub fn is_active(&self) -> bool {
        self.has_choices() || !self.query.trim().is_empty()
    }

    /// Whether anything besides the search is set.
    fn has_choices(&self) -> bool {
        !self.effects.is_empty() || self.action.is_some() || self.problem.is_some()
    }

    pub(super) fn toggle(&mut self, effect: Label) {
        if self.effects.contains(&effect) {
            self.effects.retain(|other| *other != effect);
        } else {
            self.effects.push(effect);
        }
    }

    fn allows(&self, effect: &Label) -> bool {
        self.effects.is_empty() || self.effects.contains(effect)
    }
}

/// What each choice of a filter would show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// Worst first. They count resources or, in a fleet, workspaces.
    pub effects: Vec<EffectCount>,
    pub actions: Vec<ActionCount>,
    pub shown_resources: usize,
    pub all_resources: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectCount {
    pub label: Label,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionCount {
    pub action: Action,
    pub count: usize,
}

/// A filter, and what it lets through of one report.
#[derive(Default)]
pub struct AppliedFilter {
    pub filter: Filter,
    pub counts: Counts,
    pub search: Search,
    /// For each plan, the indexes in `counts.effects` of each resource's labels. In a fleet it has the plan's.
    resource_effects: Vec<Vec<Vec<usize>>>,
    /// Each plan's index in `counts.effects`. It is empty unless the report is of a fleet.
    plan_effects: Vec<usize>,
    passes: Vec<Vec<bool>>,
}

impl AppliedFilter {
    pub fn new(results: &Results) -> Self {
        let mut applied = Self::default();
        if results.is_fleet() {
            applied.classify_plans(results);
        } else {
            applied.classify_resources(results);
        }
        applied.set(results, Filter::default(), None);
        applied
    }

    fn classify_plans(&mut self, results: &Results) {
        let classes: Vec<PlanClass> = results.plans.iter().map(PlanClass::of).collect();
        for class in PlanClass::ALL {
            if classes.contains(&class) {
                self.counts.index_of(class.label());
            }
        }
        for (plan, class) in results.plans.iter().zip(classes) {
            let effect = self.counts.index_of(class.label());
            self.plan_effects.push(effect);
            self.resource_effects.push(vec![vec![effect]; plan.resources.len()]);
        }
    }

    fn classify_resources(&mut self, results: &Results) {
        for plan in &results.plans {
            let standings: Vec<Standing> = plan.resources.iter().map(Standing::of_resource).collect();
            let mut worst_first: Vec<usize> = (0..standings.len()).collect();
            sort::by_key(&mut worst_first, |&index| {
                std::cmp::Reverse((standings[index].rank(), standings[index].is_only_a_cause))
            });
            let mut effects = vec![Vec::new(); standings.len()];
            for index in worst_first {
                let labels = Label::all_of(&standings[index]).into_iter();
                effects[index] = labels.map(|label| self.counts.index_of(label)).collect();
            }
            self.resource_effects.push(effects);
        }
    }

    /// `members` are the resources of the filter's problem, in order.
    pub fn set(&mut self, results: &Results, filter: Filter, members: Option<&[Entry]>) {
        self.search.set(&filter.query);
        self.filter = filter;
        self.passes.clear();
        let mut effect_counts = vec![0; self.counts.effects.len()];
        self.counts.actions.clear();
        for (plan, lists) in results.plans.iter().enumerate() {
            let mut passes = Vec::new();
            let mut is_plan_found = self.is_only_by_effect();
            for (index, resource) in lists.resources.iter().enumerate() {
                let entry = Entry { plan, index };
                let effects = &self.resource_effects[plan][index];
                let is_found = self.search.finds_resource(entry)
                    && members.is_none_or(|all| all.binary_search(&entry).is_ok());
                let has_effect =
                    effects.iter().any(|&effect| self.filter.allows(&self.counts.effects[effect].label));
                let has_action = self.filter.action.is_none_or(|action| action == resource.action);
                is_plan_found |= is_found && has_action;
                if self.plan_effects.is_empty() && is_found && has_action {
                    for &effect in effects {
                        effect_counts[effect] += 1;
                    }
                }
                self.counts.add_action(resource.action, usize::from(is_found && has_effect));
                passes.push(is_found && has_effect && has_action);
            }
            if let Some(&effect) = self.plan_effects.get(plan) {
                effect_counts[effect] += usize::from(is_plan_found);
            }
            self.passes.push(passes);
        }
        for (effect, count) in self.counts.effects.iter_mut().zip(effect_counts) {
            effect.count = count;
        }
        self.counts.shown_resources = self.passes.iter().flatten().filter(|&&passes| passes).count();
        self.counts.all_resources = self.passes.iter().map(Vec::len).sum();
    }

    /// Whether a subject is shown for its own sake, rather than for what it holds.
    pub fn passes(&self, results: &Results, subject: Subject) -> bool {
        match subject {
            Subject::Resource(entry) => self.passes[entry.plan][entry.index],
            Subject::Plan(plan) => {
                let effect = &self.counts.effects[self.plan_effects[plan]].label;
                self.is_only_by_effect() && self.filter.allows(effect)
            }
            Subject::Drift(_) | Subject::Output(_) | Subject::Check(_) => {
                if self.filter.has_choices() {
                    return false;
                }
                self.search.finds_other(results, subject)
            }
            _ => false,
        }
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_active()
    }

    pub fn is_only_by_effect(&self) -> bool {
        !self.is_searching() && self.filter.action.is_none() && self.filter.problem.is_none()
    }
}

impl Counts {
    fn add_action(&mut self, action: Action, count: usize) {
        match self.actions.binary_search_by_key(&action, |entry| entry.action) {
            Ok(position) => self.actions[position].count += count,
            Err(position) => self.actions.insert(position, ActionCount { action, count }),
        }
    }

    /// Adds the effect if it is new. Labels with the same words are one filter, in the worst of their tones.
    fn index_of(&mut self, label: Label) -> usize {
        if let Some(index) = self.effects.iter().position(|effect| effect.label.text == label.text) {
            let known = &mut self.effects[index].label;
            known.tone = known.tone.max(label.tone);
            return index;
        }
        self.effects.push(EffectCount { label, count: 0 });
        self.effects.len() - 1
    }
}
