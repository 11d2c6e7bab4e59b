//! A position in text. It keeps no list of lines, which would take many times the memory of the text.

#[derive(Clone, Copy)]
pub struct Lines<'a> {
    line: Option<&'a str>,
    /// The text from the start of `line` on.
    rest: &'a str,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { line: text.split_terminator('\n').next(), rest: text }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.line
    }

    pub fn advance(&mut self) {
        let length = self.line.map_or(0, |line| line.len() + 1);
        *self = Self::new(self.rest.get(length..).unwrap_or_default());
    }

    /// The next lines as they are.
    pub fn following(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.rest.lines()
    }

    /// The next lines, trimmed and without the box of a diagnostic.
    pub fn ahead(&self, count: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        self.following().take(count).map(without_box)
    }

    /// The text between an earlier position and this one.
    pub fn since(&self, earlier: Self) -> &'a str {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }
}

/// With colour on, a diagnostic has `│` down its left edge. A console that misreads that character
/// writes others in its place, so any run outside ASCII is taken for the edge.
pub fn without_box(line: &str) -> &str {
    let line = line.trim();
    let inside = line.trim_start_matches(|c: char| !c.is_ascii());
    if inside.is_empty() || inside.starts_with(' ') { inside.trim_start() } else { line }
}
