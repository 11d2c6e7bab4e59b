//! Numbers the masked values, so that equal secrets stay equal and different ones stay different.

use foldhash::HashMap;

use crate::plan::{PLACEHOLDER_START, Value, placeholder};

#[derive(Default)]
pub struct Numbering {
    numbers: HashMap<Value, u32>,
    last: u32,
}

impl Numbering {
    pub fn next(&mut self) -> u32 {
        self.last += 1;
        self.last
    }

    /// Replaces a value by its number. One that is empty, unknown or already masked has nothing to hide.
    pub fn seal(&mut self, value: &mut Value) {
        if !value.is_empty() && !matches!(value, Value::Unknown | Value::NotShown | Value::Secret(_)) {
            *value = Value::Secret(self.number_of(std::mem::take(value)));
        }
    }

    /// What stands for a secret inside a text.
    pub fn placeholder(&mut self, secret: &str) -> String {
        placeholder(self.number_of(secret.into()))
    }

    fn number_of(&mut self, secret: Value) -> u32 {
        if let Some(&number) = self.numbers.get(&secret) {
            return number;
        }
        let number = self.next();
        self.numbers.insert(secret, number);
        number
    }
}

pub fn is_placeholder(value: &str) -> bool {
    let number = value.strip_prefix(PLACEHOLDER_START).and_then(|rest| rest.strip_suffix(')'));
    number.is_some_and(|number| number.trim_start().chars().all(|c| c.is_ascii_digit()))
}
