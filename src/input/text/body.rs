//! Reads the body of an entry, from 0.12 on, into its value before and after.
//!
//! Structure comes from brackets, not from indentation, which comments and pastes disturb. Only
//! heredocs need columns.

use super::lines::Lines;
use super::mark::Mark;
use super::token::{self, Symbol};
use crate::groups::Map;
use crate::input::Problem;
use crate::input::secrets::Vault;
use crate::plan::{Action, MAX_DEPTH, Path, Resource, Step, Text, UNKNOWN, Value};

/// Hidden elements are kept as placeholders, because the length of a list of zones matters.
const MAX_HIDDEN: usize = 32;
/// Each layer of `jsonencode` doubles the backslashes of those inside it.
const MAX_ENCODINGS: usize = 4;
const SECRETS: &[&str] =
    &["(sensitive value)", "(sensitive)", "(sensitive, write-only attribute)", "(write-only attribute)"];

#[derive(Clone, Default)]
pub struct Sides {
    pub before: Value,
    pub after: Value,
}

impl Sides {
    fn both(value: Value) -> Self {
        Self { before: value.clone(), after: value }
    }

    fn map(self, convert: impl Fn(Value) -> Value) -> Self {
        Self { before: convert(self.before), after: convert(self.after) }
    }
}

/// A value, and the rest of the line on which it ends. `None` if it cannot be read.
type Parsed<'a> = Result<Option<(Sides, &'a str)>, Problem>;

pub struct Body<'a, 'r> {
    lines: &'r mut Lines<'a>,
    vault: &'r mut Vault,
    path: Path,
    depth: usize,
    /// The length of the path at which embedded JSON began.
    json_at: Option<usize>,
    encodings: usize,
    forced: Vec<Path>,
    /// Every line was understood and every bracket closed.
    pub whole: bool,
}

impl<'a, 'r> Body<'a, 'r> {
    pub fn new(lines: &'r mut Lines<'a>, vault: &'r mut Vault) -> Self {
        Self {
            lines,
            vault,
            path: Path::default(),
            depth: 0,
            json_at: None,
            encodings: 0,
            forced: Vec::new(),
            whole: true,
        }
    }

    /// Reads the values of an entry. Returns whether they were whole.
    pub fn read_into(mut self, resource: &mut Resource) -> Result<bool, Problem> {
        let (sides, _) = self.object(Symbol::Changed)?;
        resource.replace_paths = self.forced;
        // As in JSON, a side that the action does not have is null.
        let has_before = resource.action != Action::Create || resource.forgets_old;
        let has_after = !matches!(resource.action, Action::Delete | Action::Forget);
        resource.before = if has_before { sides.before } else { Value::Null };
        resource.after = if has_after { sides.after } else { Value::Null };
        Ok(self.whole)
    }

    /// The next entry under `Changes to Outputs:`.
    pub fn output(&mut self) -> Result<Option<(String, Action, Sides)>, Problem> {
        while self
            .lines
            .peek()
            .is_some_and(|line| line.trim().is_empty() || line.trim().starts_with("# Warning"))
        {
            self.lines.advance();
        }
        let Some(line) = self.lines.peek() else { return Ok(None) };
        let (symbol, content) = token::symbol(line);
        let action = match symbol {
            Symbol::Added => Action::Create,
            Symbol::Removed => Action::Delete,
            Symbol::Changed => Action::Update,
            Symbol::Same => return Ok(None),
        };
        let Some((name, value)) = assignment(content) else { return Ok(None) };
        self.lines.advance();
        Ok(self.change(value, symbol, column(line, content))?.map(|sides| (name.into(), action, sides)))
    }

    /// The next line with content, unless the body was cut short.
    fn next_line(&mut self) -> Option<&'a str> {
        while let Some(line) = self.lines.peek() {
            if is_outside_any_entry(line) {
                break;
            }
            self.lines.advance();
            if !line.trim().is_empty() {
                return Some(line);
            }
        }
        self.whole = false;
        None
    }

    fn note_forcing(&mut self, rest_of_line: &str) {
        if rest_of_line.contains("forces replacement") || rest_of_line.contains("force replacement") {
            self.forced.push(Path(self.path.0[..self.json_at.unwrap_or(self.path.0.len())].to_vec()));
        }
    }

    /// Reads `VALUE` or `OLD -> NEW`, over as many lines as it takes.
    fn change(&mut self, text: &'a str, symbol: Symbol, column: usize) -> Result<Option<Sides>, Problem> {
        let Some((mut sides, mut rest)) = self.value(text, symbol, column)? else {
            self.whole = false;
            return Ok(None);
        };
        if let Some(new) = rest.trim_start().strip_prefix("->") {
            let new = self.value(new.trim_start(), Symbol::Added, column)?;
            self.whole &= new.is_some();
            (sides.after, rest) = new.map_or((Value::Unknown, ""), |(new, rest)| (new.after, rest));
            if matches!(sides.after, Value::Secret(_)) || matches!(sides.before, Value::Secret(_)) {
                self.vault.hide(&mut sides.before);
                self.vault.hide(&mut sides.after);
            } else if sides.before == sides.after
                && sides.before.as_str().is_some_and(|text| !text.is_empty())
            {
                // CI wrote `***` or the like over the part that changes.
                sides = self.secret(Symbol::Changed);
            }
        } else if symbol == Symbol::Changed && sides.before == Value::Unknown {
            sides.before = Value::Null;
        }
        self.note_forcing(rest);
        match symbol {
            Symbol::Added => sides.before = Value::Null,
            Symbol::Removed if sides.after != Value::Unknown => sides.after = Value::Null,
            _ => {}
        }
        Ok(Some(sides))
    }

    fn value(&mut self, text: &'a str, symbol: Symbol, column: usize) -> Parsed<'a> {
        if let Some(rest) = text.strip_prefix(UNKNOWN) {
            return Ok(Some((Sides::both(Value::Unknown), rest)));
        }
        if let Some(rest) = SECRETS.iter().find_map(|placeholder| text.strip_prefix(placeholder)) {
            return Ok(Some((self.secret(symbol), rest)));
        }
        if let Some(rest) = text.strip_prefix("<<") {
            self.note_forcing(rest);
            return Ok(self.heredoc(symbol, column));
        }
        // GitHub Actions writes `***` over a secret number, and over braces when a secret is JSON on
        // several lines. Only a brace has deeper lines after it.
        if let Some(rest) = text.strip_prefix("***")
            && !rest.starts_with('*')
            && !self.goes_deeper(column)
        {
            return Ok(Some((self.secret(symbol), rest)));
        }
        let opener = ["jsonencode(", "{", "***", "["].into_iter().find(|opener| text.starts_with(opener));
        let rest = &text[opener.map_or(0, str::len)..];
        if opener.is_some() && self.depth.max(self.path.0.len()) >= MAX_DEPTH {
            return Err(Problem::TooDeep);
        }
        let is_empty_collection = rest.starts_with([']', '}']) && opener != Some("jsonencode(");
        let opener = match opener {
            Some(opener) if !is_empty_collection => opener,
            _ => return Ok(token::literal(text).map(|(value, rest)| (Sides::both(value), rest))),
        };
        if let Some(rest) = rest.strip_prefix("***") {
            return Ok(Some((Sides::both(Value::object(Vec::new())), rest)));
        }
        self.note_forcing(rest);
        self.depth += 1;
        let parsed = match opener {
            "jsonencode(" => self.json(rest, symbol)?,
            "[" => Some(self.list()?),
            _ => Some(self.object(symbol)?),
        };
        self.depth -= 1;
        Ok(parsed)
    }

    fn goes_deeper(&self, than: usize) -> bool {
        let mut following = self.lines.following().take(2);
        let next = following.find(|line| !line.trim().is_empty());
        next.is_some_and(|line| column(line, token::symbol(line).1) > than)
    }

    fn secret(&mut self, symbol: Symbol) -> Sides {
        let before = self.vault.unseen();
        let after = if symbol == Symbol::Changed { self.vault.unseen() } else { before.clone() };
        Sides { before, after }
    }

    fn object(&mut self, symbol: Symbol) -> Result<(Sides, &'a str), Problem> {
        let mut members: Map<Text, Sides> = Map::default();
        let (mut sensitive, mut value_unchanged) = (false, false);
        let mut rest = "";
        while let Some(line) = self.next_line() {
            let (member_symbol, content) = token::symbol(line);
            if let Some(after) = content.strip_prefix('}').or_else(|| content.strip_prefix("***")) {
                rest = after;
                break;
            }
            if content.starts_with('#') {
                sensitive |= content.starts_with("# At least one attribute in this block is");
                value_unchanged |= content.contains("The value is unchanged");
                continue;
            }
            let member_symbol =
                if std::mem::take(&mut value_unchanged) { Symbol::Same } else { member_symbol };
            if let Some((key, value)) = assignment(content) {
                self.path.0.push(Step::Key(key.clone()));
                if let Some(sides) = self.change(value, member_symbol, column(line, content))? {
                    members.insert(key, sides);
                }
                self.path.0.pop();
            } else if let Some((name, opening)) = token::key(content) {
                let blocks =
                    members.get_or_insert_with(name.clone(), |_| Sides::both(Value::List(Vec::new())));
                self.block(name, opening.trim_start(), member_symbol, blocks)?;
            } else {
                self.whole = false;
            }
        }
        if sensitive {
            return Ok((self.secret(symbol), rest));
        }
        let (before, after): (Vec<_>, Vec<_>) =
            members.into_iter().map(|(key, sides)| ((key.clone(), sides.before), (key, sides.after))).unzip();
        Ok((Sides { before: Value::object(before), after: Value::object(after) }, rest))
    }

    /// Adds one block to the list of those with its name.
    fn block(
        &mut self,
        name: Text,
        opening: &'a str,
        symbol: Symbol,
        blocks: &mut Sides,
    ) -> Result<(), Problem> {
        // A map of blocks has a label, which no rule reads.
        let opening = token::quoted(opening).map_or(opening, |(_, rest)| rest.trim_start());
        self.path.0.push(Step::Key(name));
        if let Some(rest) = opening.strip_prefix(UNKNOWN) {
            blocks.after = Value::Unknown;
            self.note_forcing(rest);
        } else if opening.starts_with(['{', '*']) {
            self.element(opening, symbol, 0, blocks)?;
        } else {
            self.whole = false;
        }
        self.path.0.pop();
        Ok(())
    }

    fn element(
        &mut self,
        text: &'a str,
        symbol: Symbol,
        column: usize,
        list: &mut Sides,
    ) -> Result<(), Problem> {
        let index = match if symbol == Symbol::Added { &list.after } else { &list.before } {
            Value::List(items) => items.len(),
            _ => 0,
        };
        self.path.0.push(Step::Index(index));
        let element = self.change(text, symbol, column)?;
        self.path.0.pop();
        if let Some(element) = element {
            push_element(list, symbol, element);
        }
        Ok(())
    }

    fn list(&mut self) -> Result<(Sides, &'a str), Problem> {
        let mut list = Sides::both(Value::List(Vec::new()));
        while let Some(line) = self.next_line() {
            let (symbol, content) = token::symbol(line);
            if let Some(rest) = content.strip_prefix(']') {
                return Ok((list, rest));
            }
            if let Some(comment) = content.strip_prefix('#') {
                let hidden = comment.strip_prefix(" (").and_then(|rest| rest.split(' ').next()?.parse().ok());
                for _ in 0..hidden.unwrap_or(0).min(MAX_HIDDEN) {
                    push_element(&mut list, Symbol::Same, Sides::both(Value::NotShown));
                }
            } else {
                self.element(content, symbol, column(line, content), &mut list)?;
            }
        }
        Ok((list, ""))
    }

    /// Reads the inside of `jsonencode(...)` back into the string that it stands for.
    fn json(&mut self, opening: &'a str, symbol: Symbol) -> Parsed<'a> {
        let outer = self.json_at;
        self.encodings += 1;
        self.json_at = outer.or(Some(self.path.0.len()));
        let inline = token::literal(opening).map(|(value, rest)| (Sides::both(value), rest));
        let parsed = match inline {
            Some(_) => inline,
            None => self.json_lines()?,
        };
        self.json_at = outer;
        self.encodings -= 1;
        let Some((document, closing)) = parsed else { return Ok(None) };
        let mut sides = document.map(|value| match value {
            Value::List(_) | Value::Object(_) if self.encodings < MAX_ENCODINGS => {
                value.to_json().as_str().into()
            }
            other => other,
        });
        // Text shows the document once when only its layout changes, yet the sides must differ.
        if symbol == Symbol::Changed
            && opening.contains("whitespace")
            && let Value::String(after) = &mut sides.after
        {
            after.push(' ');
        }
        Ok(closing.trim_start().strip_prefix(')').map(|rest| (sides, rest)))
    }

    fn json_lines(&mut self) -> Parsed<'a> {
        let Some(line) = self.next_line() else { return Ok(None) };
        let (symbol, content) = token::symbol(line);
        let document = self.change(content, symbol, column(line, content))?;
        Ok(document.zip(self.next_line()))
    }

    /// Content is indented four columns past the attribute, and its symbols two. Only the column
    /// tells a symbol from a YAML dash, or the end from a line that reads `EOT`.
    fn heredoc(&mut self, symbol: Symbol, name_column: usize) -> Option<(Sides, &'a str)> {
        let (mut before, mut after) = (Text::default(), Text::default());
        let margin = name_column + 4;
        loop {
            let line = self.lines.peek()?;
            let indent = line.len() - line.trim_start().len();
            // A heredoc that was cut must not swallow the next plan.
            if indent == 0 && name_column > 0 && is_outside_any_entry(line) {
                return None;
            }
            self.lines.advance();
            if indent <= name_column
                && let Some(rest) = line.trim_start().strip_prefix("EOT")
            {
                return Some((Sides { before: Value::String(before), after: Value::String(after) }, rest));
            }
            let (line_symbol, content) =
                if indent < margin { token::symbol(line) } else { (Symbol::Same, line.trim()) };
            let mut text = " ".repeat(column(line, content).saturating_sub(margin)) + content + "\n";
            // Atlantis moves dashes to the margin too. Text that is not being changed has no symbols.
            let moved_dash =
                symbol != Symbol::Changed && line_symbol == Symbol::Removed && text.starts_with("  ");
            if moved_dash {
                let dash = text.len() - content.len() - 3;
                text.replace_range(dash..=dash, "-");
            }
            if line_symbol != Symbol::Added {
                before.push_str(&text);
            }
            if line_symbol != Symbol::Removed || moved_dash {
                after.push_str(&text);
            }
        }
    }
}

/// Whether the line shows that the entry before it was cut short.
fn is_outside_any_entry(line: &str) -> bool {
    // Nearly every line of an entry ends here, and so is not compared with each mark.
    let is_value = line.starts_with("      ") && !line.trim_start().starts_with(['#', 'P', 'T', 'O']);
    !is_value && !matches!(Mark::of(line), None | Some(Mark::Diff))
}

fn push_element(list: &mut Sides, symbol: Symbol, element: Sides) {
    if symbol != Symbol::Added
        && let Value::List(items) = &mut list.before
    {
        items.push(element.before);
    }
    if symbol != Symbol::Removed
        && let Value::List(items) = &mut list.after
    {
        items.push(element.after);
    }
}

fn assignment(content: &str) -> Option<(Text, &str)> {
    let (key, rest) = token::key(content)?;
    if let Some(value) = rest.trim_start().strip_prefix('=') {
        return Some((key, value.trim_start()));
    }
    // Older versions print the keys of an object without quotes, even with spaces in them.
    let (key, value) = content.split_once(" = ").filter(|(key, _)| !key.contains(['"', '{', '(']))?;
    Some((key.trim_end().into(), value.trim_start()))
}

/// Where `content`, which ends the trimmed line, begins.
fn column(line: &str, content: &str) -> usize {
    line.trim_end().len().saturating_sub(content.len())
}
