//! Paths to attributes.

use std::fmt::{self, Write};

use super::value::keys_of;
use super::{MAX_DEPTH, Text, Value, hcl_string};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Key(Text),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Terraform names an element of a set by its whole value. The path ends before such a step.
    pub fn from_steps<'a>(steps: impl Iterator<Item = &'a Value>) -> Self {
        let step = |step: &Value| match step {
            Value::String(key) => Some(Step::Key(key.clone())),
            Value::Number(digits) => digits.parse().ok().map(Step::Index),
            _ => None,
        };
        Self(steps.map_while(step).take(MAX_DEPTH).collect())
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        })
    }

    /// Whether, indexes aside, this path is `a.b` or lies beneath it.
    pub fn is_under(&self, dotted: &str) -> bool {
        let mut keys = self.keys();
        keys_of(dotted).all(|key| keys.next() == Some(key))
    }

    /// Its keys with dots between them.
    pub fn dotted(&self) -> String {
        self.keys().collect::<Vec<_>>().join(".")
    }

    pub fn last_key(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }

    /// The path without its first `steps` steps.
    pub fn tail(&self, steps: usize) -> Self {
        Self(self.0.get(steps..).unwrap_or_default().to_vec())
    }

    /// Whether the path ends at a key of a map. A block has an index between its name and its keys.
    pub fn is_map_entry(&self) -> bool {
        matches!(self.0.as_slice(), [.., Step::Key(_), Step::Key(_)])
    }

    /// Roughly how many bytes the path takes when it is printed.
    pub fn byte_length(&self) -> usize {
        let length = |step: &Step| match step {
            Step::Key(key) => ".".len() + key.len(),
            Step::Index(_) => "[0]".len(),
        };
        self.0.iter().map(length).sum()
    }
}

impl Value {
    pub fn at(&self, path: &Path) -> Option<&Self> {
        let mut value = self;
        for step in &path.0 {
            value = match (value, step) {
                (Self::Object(object), Step::Key(key)) => object.get(key)?,
                (Self::List(items), Step::Index(index)) => items.get(*index)?,
                _ => return None,
            };
        }
        Some(value)
    }
}

/// Written as in HCL, so that it can go into `ignore_changes` as it is.
impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(out, "[{index}]")?,
                Step::Key(key) if is_plain(key) => {
                    if position > 0 {
                        out.write_char('.')?;
                    }
                    out.write_str(key)?;
                }
                Step::Key(key) => write!(out, "[{}]", hcl_string(key))?,
            }
        }
        Ok(())
    }
}

fn is_plain(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
