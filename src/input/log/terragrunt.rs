//! The two formats in which Terragrunt logs the output of its units.

use super::clean::without_colour;
use super::clock::first_word;
use crate::fields::{self, fields};
use crate::plan::Text;

/// `[unit] terraform: text`, or `terraform: text` when there is one unit.
pub struct Line<'a> {
    pub unit: &'a str,
    /// Terragrunt's own error may be all that a log has of a unit.
    pub is_error: bool,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let error = line.strip_prefix("ERROR ").map(str::trim_start);
        let line = error.unwrap_or(line);
        let (unit, rest) = line.strip_prefix('[').and_then(|it| it.split_once("] ")).unwrap_or(("", line));
        match first_word(rest) {
            ("terraform:" | "tofu:" | "terraform.exe:" | "tofu.exe:", text) => {
                Some(Self { unit, is_error: false, text })
            }
            _ if error.is_some() => Some(Self { unit, is_error: !rest.starts_with("Error: "), text: rest }),
            _ => Self::older_error(line),
        }
    }

    /// Before 0.67: `time=... level=error msg=TEXT prefix=[UNIT]`.
    fn older_error(line: &'a str) -> Option<Self> {
        let (_, message) = line.strip_prefix("time=")?.split_once(" level=error msg=")?;
        let (text, unit) = message.rsplit_once(" prefix=[")?;
        Some(Self { unit: unit.split(']').next()?, is_error: true, text })
    }
}

/// A pipe hands over at least this much at once, so a shorter piece was not split by it.
const PIPE_BYTES: usize = 4096;

fields! {
    /// One line of `--log-format json`. It names a program when the message is Terraform's and not Terragrunt's.
    struct Record {
        "level" => level: Option<Text>,
        "msg" => message: Option<Text>,
        "working-dir" | "workingDir" | "prefix" => directory: Text,
        "tf-path" => program: Option<Text>,
    }
}

impl Record {
    pub fn parse(line: &str) -> Option<Self> {
        if !line.starts_with("{\"time\"") && !line.starts_with("{\"level\"") {
            return None;
        }
        fields::parse(line).filter(|record: &Self| record.level.is_some() && record.message.is_some())
    }

    pub fn unit(&self) -> &str {
        &self.directory
    }

    /// A message is whatever Terraform wrote at once: often many lines, and sometimes part of one.
    pub fn output(&self) -> String {
        let message = self.message.as_deref().unwrap_or_default();
        let mut output = without_colour(message).into_owned();
        if self.level.as_deref() == Some("error") && self.program.is_none() {
            output.insert_str(0, "Error: ");
        }
        if !output.ends_with('\n') && !output.is_empty() && message.len() < PIPE_BYTES {
            output.push('\n');
        }
        output
    }
}
