//! The prefixes that known tools put before each line. They are known by their shape, so that a
//! unit is found even when all that it printed is an error.

use super::clock::{after_time, first_word};
use super::terragrunt;
use crate::input::part::Unit;

/// A CI job, its clock, a container, and Terragrunt's own clock, with room to spare.
const MOST_PREFIXES: usize = 6;

#[derive(Default)]
pub struct Labelled<'a> {
    /// The CI job, build step or container, outermost first.
    steps: Vec<&'a str>,
    /// The Terragrunt unit.
    workspace: &'a str,
    /// Terragrunt itself logged this as an error of the unit.
    pub is_error: bool,
    pub text: &'a str,
}

impl Labelled<'_> {
    /// Equal for the lines of one stream.
    pub fn key(&self) -> String {
        self.steps.join("\n") + self.workspace
    }

    pub fn unit(&self) -> Unit {
        match self.workspace {
            "" => Unit { name: self.steps.join(" "), is_workspace: false },
            name => Unit { name: name.into(), is_workspace: true },
        }
    }
}

pub fn remove(line: &str) -> Labelled<'_> {
    let mut labelled = Labelled { text: line, ..Labelled::default() };
    for _ in 0..MOST_PREFIXES {
        // Files that were joined into one log each bring their byte order mark.
        let text = labelled.text.trim_start_matches('\u{feff}');
        labelled.text = text;
        if text.is_empty() || text.starts_with(' ') {
            return labelled;
        }
        if let Some(rest) = after_time(text) {
            labelled.text = rest;
        } else if let Some(step) = STEP_FORMATS.iter().find_map(|read| read(text)) {
            labelled.steps.push(step.name);
            labelled.text = step.rest;
        } else {
            break;
        }
    }
    if let Some(line) = terragrunt::Line::parse(labelled.text) {
        (labelled.workspace, labelled.is_error, labelled.text) = (line.unit, line.is_error, line.text);
    }
    labelled
}

struct Step<'a> {
    name: &'a str,
    rest: &'a str,
}

const STEP_FORMATS: [fn(&str) -> Option<Step>; 5] = [github_job, cloud_build, buildkit, compose, before_time];

/// `gh run view --log` writes the job, the step and the time, with tabs between them.
fn github_job(line: &str) -> Option<Step<'_>> {
    let (name, rest) = line.split_once('\t')?;
    let (_step, rest) = rest.split_once('\t')?;
    Some(Step { name, rest: after_time(rest.trim_start_matches('\u{feff}'))? })
}

/// `Step #2: ` or `Step #2 - "prod": `.
fn cloud_build(line: &str) -> Option<Step<'_>> {
    line.strip_prefix("Step #")?;
    let (name, rest) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    Some(Step { name, rest })
}

/// `#12 4.007 `, which is the stage and the seconds since it began.
fn buildkit(line: &str) -> Option<Step<'_>> {
    let (name, rest) = first_word(line);
    name.strip_prefix('#')?.parse::<u32>().ok()?;
    let (seconds, rest) = first_word(rest);
    let is_time = seconds.contains('.') && seconds.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    is_time.then_some(Step { name, rest })
}

/// `prod-1  | `, padded to the longest name of a service.
fn compose(line: &str) -> Option<Step<'_>> {
    let (name, rest) = first_word(line);
    let (bar, rest) = first_word(rest.trim_start());
    let is_name = name.starts_with(|c: char| c.is_ascii_alphanumeric());
    (is_name && bar == "|").then_some(Step { name, rest })
}

/// `[prod] 10:02:11 `, from a parallel runner around a command that has its own clock.
fn before_time(line: &str) -> Option<Step<'_>> {
    let (name, rest) = line.strip_prefix('[')?.split_once("] ")?;
    Some(Step { name, rest: after_time(rest)? })
}
