//! Resource addresses, such as `module.a["x.y"].random_id.suffix[0]`.

use std::fmt::{self, Write};
use std::ops::Range;

/// An address as Terraform prints it. Quoted keys can hold dots and brackets, so it is never split
/// on a character.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Address {
    text: String,
    /// Where each `module.NAME[KEY]` ends.
    module_ends: Vec<usize>,
    kind: Range<usize>,
    name: Range<usize>,
    data: bool,
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let (address, rest) = Self::parse_start(text)?;
        rest.is_empty().then_some(address)
    }

    /// Keeps text that is no address as it is, with no type that a rule could match.
    pub fn lenient(text: &str) -> Self {
        Self::parse(text).unwrap_or_else(|| Self { text: text.into(), ..Self::default() })
    }

    /// Reads the address that `text` starts with, and returns what follows it.
    pub fn parse_start(text: &str) -> Option<(Self, &str)> {
        let mut address = Self::default();
        let mut at = 0;
        let after_dot = |end: usize| text[end..].starts_with('.').then_some(end + 1);
        while text[at..].starts_with("module.") {
            let end = key_end(text, name_end(text, at + "module.".len())?)?;
            address.module_ends.push(end);
            at = after_dot(end)?;
        }
        for mode in ["data.", "ephemeral.", "action."] {
            if text[at..].starts_with(mode) {
                address.data = true;
                at += mode.len();
                break;
            }
        }
        address.kind = at..name_end(text, at)?;
        at = after_dot(address.kind.end)?;
        address.name = at..name_end(text, at)?;
        let end = key_end(text, address.name.end)?;
        address.text = text[..end].into();
        Some((address, &text[end..]))
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The resource type.
    pub fn kind(&self) -> &str {
        &self.text[self.kind.clone()]
    }

    pub fn name(&self) -> &str {
        &self.text[self.name.clone()]
    }

    /// The instance key with its brackets, or nothing.
    pub fn key(&self) -> &str {
        if self.name.is_empty() { "" } else { &self.text[self.name.end..] }
    }

    /// Whether it, or a module that it is in, is one instance of a block that may have several.
    pub fn has_instance_key(&self) -> bool {
        !self.key().is_empty() || self.modules().any(|module| module.ends_with(']'))
    }

    pub fn without_key(&self) -> &str {
        &self.text[..self.text.len() - self.key().len()]
    }

    /// Whether this is a data source, or anything else that is not a managed resource.
    pub fn is_data(&self) -> bool {
        self.data
    }

    /// The address of the module; empty at the root.
    pub fn module(&self) -> &str {
        &self.text[..self.module_ends.last().copied().unwrap_or(0)]
    }

    /// Each `module.NAME[KEY]`, outermost first.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(0).chain(self.module_ends.iter().map(|end| end + 1));
        starts.zip(&self.module_ends).map(|(start, &end)| &self.text[start..end])
    }

    /// The name of each module call, outermost first.
    pub fn module_names(&self) -> impl Iterator<Item = &str> {
        self.modules().filter_map(|module| module["module.".len()..].split('[').next())
    }

    /// The address inside its module.
    pub fn local(&self) -> &str {
        &self.text[self.module_ends.last().map_or(0, |end| end + 1)..]
    }

    /// The address with the text of each quoted key replaced where `replace` answers.
    pub fn with_keys_replaced(&self, mut replace: impl FnMut(&str) -> Option<String>) -> Self {
        let (mut text, mut at) = (String::new(), 0);
        while let Some(open) = self.text[at..].find("[\"").map(|offset| at + offset) {
            let Some(end) = key_end(&self.text, open) else { break };
            let key = &self.text[open + 2..end - 2];
            text.push_str(&self.text[at..open + 2]);
            text.push_str(replace(key).as_deref().unwrap_or(key));
            at = end - 2;
        }
        Self::lenient(&(text + &self.text[at..]))
    }

    /// The address as HCL source. Before 1.3 Terraform printed `${` in a key unescaped.
    pub fn to_hcl(&self) -> String {
        escape_templates(&self.text)
    }

    /// The instance key as an HCL string. `None` if there is none, or if it is a number.
    pub fn key_as_hcl(&self) -> Option<String> {
        let key = self.key().strip_prefix('[')?.strip_suffix(']')?;
        key.starts_with('"').then(|| escape_templates(key))
    }
}

fn escape_templates(text: &str) -> String {
    text.replace("$${", "${").replace("${", "$${").replace("%%{", "%{").replace("%{", "%%{")
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

fn name_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    // Names may hold the marks and joiners of any script. Terraform has checked them already, so
    // everything outside ASCII counts, and no resource loses its type for the sake of its name.
    let is_part = |c: char| {
        c.is_ascii_alphanumeric()
            || matches!(c, '_' | '-')
            || !(c.is_ascii() || c.is_whitespace() || c.is_control())
    };
    let length = rest.find(|c| !is_part(c)).unwrap_or(rest.len());
    (length > 0).then_some(start + length)
}

/// The end of the `[KEY]` at `start`, or `start` if none is there.
fn key_end(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    if bytes.get(start) != Some(&b'[') {
        return Some(start);
    }
    let mut at = start + 1;
    if bytes.get(at) == Some(&b'"') {
        at += 1;
        while *bytes.get(at)? != b'"' {
            at += usize::from(bytes[at] == b'\\');
            if bytes.get(at)?.is_ascii_control() {
                return None;
            }
            at += 1;
        }
        at += 1;
    } else {
        let digits = bytes[at..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'*').count();
        if digits == 0 {
            return None;
        }
        at += digits;
    }
    (bytes.get(at) == Some(&b']')).then_some(at + 1)
}

/// Quotes text as an HCL string in which nothing is interpolated.
pub fn hcl_string(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '$' | '%' if chars.peek() == Some(&'{') => quoted.extend([c, c]),
            c if c.is_control() => write!(quoted, "\\u{:04x}", u32::from(c)).unwrap_or_default(),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_dots_brackets_and_quotes() {
        let address = Address::parse(r#"module.a["x.y]"].module.b[0].t.n["say \"hi\""]"#).unwrap();
        assert_eq!(address.modules().collect::<Vec<_>>(), [r#"module.a["x.y]"]"#, "module.b[0]"]);
        assert_eq!(address.module_names().collect::<Vec<_>>(), ["a", "b"]);
        assert_eq!((address.kind(), address.name(), address.key()), ("t", "n", r#"["say \"hi\""]"#));
        assert_eq!(address.local(), r#"t.n["say \"hi\""]"#);
    }

    #[test]
    fn a_data_source_keeps_its_type() {
        let address = Address::parse("module.m.data.google_container_cluster.main").unwrap();
        assert!(address.is_data());
        assert_eq!(address.kind(), "google_container_cluster");
    }

    #[test]
    fn refuses_what_is_no_address() {
        for text in ["", "a", "a.", "a.b[", "a.b[]", "a.b[\"x]", "module.m", "a.b c", "a.b[\"\n\"]"] {
            assert_eq!(Address::parse(text), None, "{text}");
        }
    }

    #[test]
    fn hcl_never_interpolates() {
        assert_eq!(hcl_string("a\"${x}%{y}$\n"), r#""a\"$${x}%%{y}$\n""#);
        for printed in [r#"a.b["${x}"]"#, r#"a.b["$${x}"]"#] {
            assert_eq!(Address::lenient(printed).to_hcl(), r#"a.b["$${x}"]"#);
        }
    }
}
