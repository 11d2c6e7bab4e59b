//! Names the leaves that rules read, for the report's JSON.

use super::Hints;
use super::names::Names;
use super::order::Order;
use super::place::Place;
use crate::diff::Leaf;
use crate::diff::align::partners;
use crate::plan::{Step, Value};

/// The place of each leaf, if an element on its path has a name.
pub fn named_places(leaves: &[Leaf], before: &Value, after: &Value, hints: &Hints) -> Vec<Option<Place>> {
    let mut namer = LeafNamer { hints, place: Place::default(), names: Vec::with_capacity(leaves.len()) };
    namer.name(leaves, before, after);
    namer.names
}

struct LeafNamer<'a> {
    hints: &'a Hints,
    place: Place,
    names: Vec<Option<Place>>,
}

impl LeafNamer<'_> {
    /// The paths of all the leaves start with the place, where `before` and `after` stand.
    fn name(&mut self, leaves: &[Leaf], before: &Value, after: &Value) {
        let depth = self.place.labels.len();
        let goes_deeper = leaves.iter().any(|leaf| leaf.path.0.len() > depth);
        let [old_json, new_json] =
            [before, after].map(|it| goes_deeper.then(|| it.embedded_json()).flatten());
        let (before, after) = (old_json.as_ref().unwrap_or(before), new_json.as_ref().unwrap_or(after));
        let (old, new) = (before.items(), after.items());
        let names = Names::new(&self.place, self.hints, old, new, false);
        let partners = partners(self.hints.sets.contains(self.place.path.last_key()), old, new);

        let is_new = |leaf: &Leaf| leaf.whole_element_at == Some(depth + 1) && *leaf.before == Value::Null;
        for run in
            leaves.chunk_by(|a, b| a.path.0.get(depth) == b.path.0.get(depth) && is_new(a) == is_new(b))
        {
            let (inner_before, inner_after) = match run[0].path.0.get(depth) {
                None => {
                    let name = self.place.has_named_element().then(|| self.place.clone());
                    self.names.extend(run.iter().map(|_| name.clone()));
                    continue;
                }
                Some(Step::Key(key)) => {
                    self.place.push_key(key);
                    (Some(before.member(key)), Some(after.member(key)))
                }
                Some(&Step::Index(index)) => {
                    let element = old.get(index).filter(|_| !is_new(&run[0]));
                    let named = element.or(new.get(index)).unwrap_or(&Value::Null);
                    self.place.push_element(index, names.label(named, None, Order::Matters));
                    let to = element.and_then(|_| partners.get(&index)).unwrap_or(&index);
                    (element, new.get(*to))
                }
            };
            self.name(run, inner_before.unwrap_or(&Value::Null), inner_after.unwrap_or(&Value::Null));
            self.place.pop();
        }
    }
}
