//! Masks secrets once, while a plan is read: what is marked, what is named like a secret, and every
//! copy of either.

mod copies;
mod mirrors;
mod names;
mod patterns;

use std::collections::HashMap;

use crate::pack::Pack;
use crate::plan::{Notice, Object, Plan, SENSITIVE, Value};
use patterns::{Matcher, Patterns};

/// Holds the secrets of a run while its inputs are read. Deliberately neither `Debug` nor `Serialize`.
#[derive(Default)]
pub struct Vault {
    numbers: HashMap<Value, u32>,
    issued: u32,
    patterns: Patterns,
}

impl Vault {
    /// A secret that the input itself hides, equal to no other.
    pub fn unseen(&mut self) -> Value {
        self.issued += 1;
        Value::Secret(self.issued)
    }

    /// Notes a secret so that its copies are masked.
    pub fn remember(&mut self, secret: &Value) {
        self.patterns.add(secret, true);
    }

    /// Notes whatever in `value` is named like a secret.
    pub fn remember_named(&mut self, mut value: Value) {
        names::mask(&mut value, self);
    }

    /// Masks a value that is marked sensitive.
    pub fn hide(&mut self, value: &mut Value) {
        self.remember(value);
        self.seal(value);
    }

    /// Masks a sensitive output. One that passes on a whole resource is sensitive for the sake of a
    /// few attributes, which the resource itself marks; the rest are no secrets to hunt for.
    pub fn hide_output(&mut self, value: &mut Value) {
        let mut own = value.clone();
        self.take_resources(&mut own);
        self.remember(&own);
        self.seal(value);
    }

    fn take_resources(&mut self, value: &mut Value) {
        let is_resource = |object: &Object| {
            let members = object.members();
            object.get("id").is_some() && members.len() >= 8 && members.iter().any(|(_, v)| *v == Value::Null)
        };
        match value {
            Value::Object(object) if is_resource(object) => self.remember_named(std::mem::take(value)),
            Value::Object(object) => object.iter_mut().for_each(|(_, member)| self.take_resources(member)),
            Value::List(items) => items.iter_mut().for_each(|item| self.take_resources(item)),
            _ => {}
        }
    }

    /// Masks a marked block attribute by attribute. Its keys are the provider's, not the user's, and
    /// the rules need them to tell what changes.
    pub fn hide_inside_blocks(&mut self, value: &mut Value) {
        let is_block = |item: &Value| matches!(item, Value::Object(_));
        match value {
            Value::List(items) if items.iter().all(is_block) => {
                for item in items {
                    let Value::Object(block) = item else { continue };
                    block.iter_mut().for_each(|(_, member)| self.hide_inside_blocks(member));
                }
            }
            _ => self.hide(value),
        }
    }

    /// Masks a value that is only suspected. A short one is too likely an ordinary word to hunt for.
    fn hide_suspect(&mut self, value: &mut Value) {
        self.patterns.add(value, false);
        self.seal(value);
    }

    fn seal(&mut self, value: &mut Value) {
        if !value.is_empty() && !matches!(value, Value::Unknown | Value::NotShown | Value::Secret(_)) {
            *value = Value::Secret(self.number(std::mem::take(value)));
        }
    }

    fn number(&mut self, secret: Value) -> u32 {
        *self.numbers.entry(secret).or_insert_with(|| {
            self.issued += 1;
            self.issued
        })
    }

    /// Stands for a secret inside text. The number keeps two different secrets different.
    fn placeholder(&mut self, secret: &str) -> String {
        format!("{SENSITIVE} {})", self.number(secret.into()))
    }

    /// Masks everything that the marks did not.
    pub fn redact(mut self, pack: &mut Pack) {
        for plan in &mut pack.plans {
            for resource in plan.resources.iter_mut().chain(&mut plan.drift) {
                mirrors::mask(resource, &mut self);
            }
        }
        let resources = pack.plans.iter().flat_map(|plan| &plan.resources);
        let differed: Vec<bool> = resources.map(|r| r.before != r.after).collect();
        // Copies go first: masking by name rewrites text, which could hide a copy from the search.
        self.mask_copies(pack);
        for plan in &mut pack.plans {
            self.mask_named(plan);
        }
        self.mask_copies(pack);
        let resources = pack.plans.iter_mut().flat_map(|plan| &mut plan.resources);
        for (resource, differed) in resources.zip(differed) {
            copies::cut_paths_at_secrets(resource);
            // Masking inside embedded JSON rewrites it, which can erase a change of layout.
            resource.partial |= differed && resource.before == resource.after;
        }
    }

    fn mask_named(&mut self, plan: &mut Plan) {
        for resource in plan.resources.iter_mut().chain(&mut plan.drift) {
            for side in [&mut resource.before, &mut resource.after] {
                names::mask_known_attributes(resource.address.kind(), side, self);
                names::mask(side, self);
            }
        }
        for output in &mut plan.outputs {
            for side in [&mut output.before, &mut output.after] {
                names::mask_member(&output.name, side, self);
            }
        }
        for message in messages(plan) {
            *message = names::mask_text(message, self).unwrap_or(std::mem::take(message));
        }
    }

    fn mask_copies(&mut self, pack: &mut Pack) {
        let Some(matcher) = Matcher::new(std::mem::take(&mut self.patterns)) else { return };
        for plan in &mut pack.plans {
            self.mask_copies_in(plan, &matcher);
        }
    }

    fn mask_copies_in(&mut self, plan: &mut Plan, matcher: &Matcher) {
        for resource in plan.resources.iter_mut().chain(&mut plan.drift) {
            matcher.mask_resource(resource, self);
        }
        for output in &mut plan.outputs {
            matcher.mask_value(&mut output.before, true, self);
            matcher.mask_value(&mut output.after, true, self);
        }
        for notice in &mut plan.notices {
            if let Notice::Deferred(address) | Notice::Unreadable(address) = notice {
                matcher.mask_address(address, self);
            }
        }
        for check in &mut plan.failed_checks {
            let mut address = crate::plan::Address::lenient(&check.address);
            matcher.mask_address(&mut address, self);
            check.address = address.to_string();
        }
        for message in messages(plan).filter(|message| matcher.finds(message)) {
            *message = self.placeholder(message);
        }
    }
}

fn messages(plan: &mut Plan) -> impl Iterator<Item = &mut String> {
    let errors = plan.resources.iter_mut().filter_map(|resource| resource.applied.as_mut()?.error.as_mut());
    plan.failed_checks
        .iter_mut()
        .flat_map(|check| &mut check.messages)
        .chain(errors)
        .chain(&mut plan.failures)
}
