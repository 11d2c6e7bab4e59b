//! What a rule file can ask of code, by name.

use super::Scope;
use crate::catalog::Purpose;
use crate::diff::Leaf;
use crate::groups::Map;
use crate::judge::{Answer, Finding};
use crate::plan::Value;

#[derive(Clone, Copy)]
pub enum Function {
    /// Compares an old and a new value. It is never asked about a hidden one.
    Values(fn(&Value, &Value) -> bool),
    /// Tests one changed line, hidden values included.
    Line(fn(&Scope, &Leaf) -> bool),
    /// Tests the resource as a whole, once for all its lines.
    Whole(fn(&Scope) -> Answer),
    /// Fills a placeholder, if the plan shows enough.
    Placeholder(fn(&Scope, &[&Leaf]) -> Option<String>),
    /// Adds the facts and snippets that no condition can give.
    Details(fn(&Scope, &[&Leaf], &mut Finding)),
}

pub type Functions = &'static [(&'static str, Function)];
pub type FunctionsByName = Map<&'static str, Function>;

impl Function {
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Values(_) | Self::Line(_) | Self::Whole(_) => Purpose::Check,
            Self::Placeholder(_) => Purpose::Placeholder,
            Self::Details(_) => Purpose::Details,
        }
    }
}

/// Lists functions under their own names: `functions![Line(is_empty), Placeholder(size)]`.
macro_rules! functions {
    ($($kind:ident($function:ident)),* $(,)?) => {
        &[$((stringify!($function), $crate::judge::Function::$kind($function))),*]
    };
}
pub(crate) use functions;
