//! Provider versions, and the range that a plan narrows them to.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16, pub u16, pub u16);

impl Version {
    const MAX: Self = Self(u16::MAX, 0, 0);

    pub const fn minor(major: u16, minor: u16) -> Self {
        Self(major, minor, 0)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// The provider is at least `from` and older than `below`. A plan never records the version itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionRange {
    pub from: Version,
    pub below: Version,
}

impl Default for VersionRange {
    fn default() -> Self {
        Self::ANY
    }
}

impl VersionRange {
    pub const ANY: Self = Self { from: Version(0, 0, 0), below: Version::MAX };

    pub const fn since(from: Version) -> Self {
        Self { from, ..Self::ANY }
    }

    pub const fn before(below: Version) -> Self {
        Self { below, ..Self::ANY }
    }

    pub const fn between(from: Version, below: Version) -> Self {
        Self { from, below }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from.max(other.from) < self.below.min(other.below)
    }

    pub fn is_within(self, other: Self) -> bool {
        other.from <= self.from && self.below <= other.below
    }

    /// Narrows by further evidence, unless that contradicts what is known.
    pub fn narrowed(self, other: Self) -> Self {
        if self.overlaps(other) {
            Self { from: self.from.max(other.from), below: self.below.min(other.below) }
        } else {
            self
        }
    }

    /// Yes, no or cannot tell: is the provider in one of these ranges?
    pub fn is_in(self, ranges: &[Self]) -> Option<bool> {
        if ranges.iter().any(|range| self.is_within(*range)) {
            Some(true)
        } else if ranges.iter().any(|range| self.overlaps(*range)) {
            None
        } else {
            Some(false)
        }
    }

    /// What a Terraform version constraint such as `>= 5.0, < 7` allows.
    pub fn from_constraint(constraint: &str) -> Self {
        constraint.split(',').filter_map(Self::from_term).fold(Self::ANY, Self::narrowed)
    }

    fn from_term(term: &str) -> Option<Self> {
        let (operator, digits) = term.split_at(term.find(|c: char| c.is_ascii_digit())?);
        let parts: Vec<u16> =
            digits.trim().split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
        let part = |index: usize| parts.get(index).copied().unwrap_or(0);
        let version = Version(part(0), part(1), part(2));
        let next = Version(version.0, version.1, version.2.checked_add(1)?);
        Some(match (operator.trim(), parts.len()) {
            ("" | "=", _) => Self::between(version, next),
            (">=", _) | ("~>", 1) => Self::since(version),
            (">", _) => Self::since(next),
            ("<", _) => Self::before(version),
            ("<=", _) => Self::before(next),
            ("~>", 2) => Self::between(version, Version::minor(version.0.checked_add(1)?, 0)),
            ("~>", _) => Self::between(version, Version::minor(version.0, version.1.checked_add(1)?)),
            _ => return None,
        })
    }
}

impl fmt::Display for VersionRange {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { from, below } = *self;
        match (from == Self::ANY.from, below == Self::ANY.below) {
            (true, true) => out.write_str("any version"),
            (true, false) => write!(out, "older than {below}"),
            (false, true) => write!(out, "{from} or later"),
            _ if below == Version(from.0, from.1, from.2.saturating_add(1)) => write!(out, "{from}"),
            _ => write!(out, "{from} or later, older than {below}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_constraints_as_terraform_does() {
        for (constraint, range) in [
            ("6.38.0", "6.38.0"),
            ("= 6.38", "6.38.0"),
            ("~> 5.10", "5.10.0 or later, older than 6.0.0"),
            ("~> 5.10.2", "5.10.2 or later, older than 5.11.0"),
            (">= 6.11.0, != 6.12.0, < 8", "6.11.0 or later, older than 8.0.0"),
            ("nonsense", "any version"),
        ] {
            assert_eq!(VersionRange::from_constraint(constraint).to_string(), range);
        }
    }
}
