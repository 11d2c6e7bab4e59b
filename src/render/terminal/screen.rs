//! Lays out styled lines. All text passes through here, and none can carry a control code.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::prose::{visible, visible_line};
use crate::report::Severity;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();

pub fn coloured(severity: Severity) -> Style {
    match severity {
        Severity::Danger => AnsiColor::Red.on_default(),
        Severity::Caution => AnsiColor::Yellow.on_default(),
        Severity::Unassessed => PLAIN,
        Severity::Calm => AnsiColor::Green.on_default(),
    }
}

pub struct Screen {
    pub text: String,
    pub width: usize,
    pub colour: bool,
}

impl Screen {
    pub fn blank(&mut self) {
        self.text.push('\n');
    }

    /// One line that is never wrapped, so that it can be copied and searched.
    pub fn line(&mut self, indent: usize, parts: &[(Style, &str)]) {
        self.pad(indent);
        for (style, text) in parts {
            self.put(*style, text);
        }
        self.end_line();
    }

    /// Prose that wraps, hanging under the end of `lead`. What is between backticks stays on one line.
    pub fn wrap(&mut self, indent: usize, lead: (Style, &str), parts: &[(Style, &str)]) {
        self.pad(indent);
        self.put(lead.0, lead.1);
        let margin = indent + lead.1.width();
        let mut column = margin;
        for (style, text) in parts {
            let mut run = String::new();
            for word in words(text) {
                let length = visible(word).width();
                if column > margin && column + 1 + length > self.width {
                    self.put(*style, &std::mem::take(&mut run));
                    self.end_line();
                    self.pad(margin);
                    column = margin;
                } else if column > margin {
                    run.push(' ');
                    column += 1;
                }
                run.push_str(word);
                column += length;
            }
            self.put(*style, &run);
        }
        self.end_line();
    }

    pub fn paragraph(&mut self, indent: usize, style: Style, text: &str) {
        self.wrap(indent, (PLAIN, ""), &[(style, text)]);
    }

    fn pad(&mut self, indent: usize) {
        self.text.extend(std::iter::repeat_n(' ', indent));
    }

    fn put(&mut self, style: Style, text: &str) {
        // Spaces get no colour, so that it is plain to see where the line's text starts.
        let style = if self.colour && !text.trim_start_matches(' ').is_empty() { style } else { PLAIN };
        let written = self.text.trim_end_matches(' ');
        let starts_line = written.is_empty() || written.ends_with('\n');
        let text = if starts_line { visible_line(text) } else { visible(text) };
        write!(self.text, "{style}{text}{style:#}").unwrap_or_default();
    }

    fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }
}

fn words(prose: &str) -> impl Iterator<Item = &str> {
    let mut is_code = false;
    let is_break = move |c| {
        is_code ^= c == '`';
        c == ' ' && !is_code
    };
    prose.split(is_break).filter(|word| !word.is_empty())
}
