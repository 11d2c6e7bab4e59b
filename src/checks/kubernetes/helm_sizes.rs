//! The sizes in a release's values, under the names that `helm create` gives them and most charts keep.

use std::cell::LazyCell;

use super::settings::{self, Settings};
use crate::diff::Leaf;
use crate::judge::{Answer, Functions, Scope, functions, ordinary};
use crate::plan::Value;
use crate::prose::{code, list};
use crate::sort;

pub static FUNCTIONS: Functions = functions![
    Whole(changes_no_input),
    Whole(drops_below_its_autoscaler),
    Whole(scales_a_value_to_zero),
    Placeholder(zeroed_values),
];

const SIZES: &[&str] = &["replicaCount", "replicas"];
const AUTOSCALES: &str = "autoscaling.enabled";
const MINIMUM: &str = "autoscaling.minReplicas";

fn changes_no_input(scope: &Scope) -> Answer {
    let is_output = |leaf: &Leaf| ordinary::is_output(scope, leaf);
    (scope.change.edits(&["metadata"]) && scope.change.leaves.iter().all(is_output)).into()
}

struct Values(Settings);

impl Values {
    /// A later document wins over an earlier one, and `set` over them all. What the plan hides is left out.
    fn of(side: &Value) -> Self {
        let mut values = Settings::default();
        for document in side.texts("values") {
            settings::read_into(&mut values, document);
        }
        for setting in side.list("set").unwrap_or_default() {
            if let (Some(name), Some(value)) = (setting.text("name"), setting.get("value")) {
                values.insert(name.into(), value.clone());
            }
        }
        Self(values)
    }

    fn number(&self, path: &str) -> Option<u32> {
        self.0.get(path)?.as_str_or_digits()?.parse().ok()
    }

    fn autoscales(&self, component: &str) -> bool {
        self.0.get(&format!("{component}{AUTOSCALES}")).is_some_and(|value| value.reads("true"))
    }

    /// Each size that counts, with its path and its component. Charts leave a size out where they autoscale.
    fn sizes(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        let sizes =
            self.0.keys().filter_map(|path| Some((path.as_str(), component(path)?, self.number(path)?)));
        let mut sizes: Vec<_> = sizes.collect();
        sort::by(&mut sizes, |a, b| a.0.cmp(b.0));
        sizes.into_iter().filter(|(_, component, _)| !self.autoscales(component))
    }
}

/// Looking for a word is much quicker than reading the documents, and most lack it.
fn mentions(value: &Value, word: &str) -> bool {
    value.as_str().is_some_and(|text| text.contains(word)) || value.children().any(|it| mentions(it, word))
}

/// Whether the document has a size that is not plainly above zero.
fn may_have_a_zero(document: &str) -> bool {
    let is_above_zero =
        |rest: &str| matches!(rest.trim_start_matches([':', ' ', '"']).as_bytes(), [b'1'..=b'9', ..]);
    SIZES.iter().any(|key| !document.split(key).skip(1).all(is_above_zero))
}

/// What stands before the key of a size, such as `controller.`.
fn component(path: &str) -> Option<&str> {
    let key = path.rsplit('.').next()?;
    SIZES.contains(&key).then(|| &path[..path.len() - key.len()])
}

fn zeroed(scope: &Scope) -> Vec<String> {
    if !mentions(scope.after.member("set"), "replica") && !scope.after.texts("values").any(may_have_a_zero) {
        return Vec::new();
    }
    let (old, new) = (LazyCell::new(|| Values::of(scope.before)), Values::of(scope.after));
    let ran = |path: &str, component: &str| old.number(path) != Some(0) || old.autoscales(component);
    new.sizes()
        .filter(|&(path, component, size)| size == 0 && ran(path, component))
        .map(|it| code(it.0))
        .collect()
}

fn scales_a_value_to_zero(scope: &Scope) -> Answer {
    (!zeroed(scope).is_empty()).into()
}

fn zeroed_values(scope: &Scope, _: &[&Leaf]) -> Option<String> {
    Some(list(zeroed(scope)))
}

/// Whether autoscaling is turned off, and the size that then counts is below what the autoscaler kept.
fn drops_below_its_autoscaler(scope: &Scope) -> Answer {
    if !mentions(scope.before, "minReplicas") {
        return Answer::No;
    }
    let (old, new) = (Values::of(scope.before), Values::of(scope.after));
    let is_below = |(_, component, size): (&str, &str, u32)| {
        size > 0 && old.autoscales(component) && Some(size) < old.number(&format!("{component}{MINIMUM}"))
    };
    new.sizes().any(is_below).into()
}
