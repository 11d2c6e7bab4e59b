//! Reads plans as Terraform and OpenTofu print them.

mod apply;
mod body;
mod draft;
mod header;
mod legacy;
mod token;

pub use apply::ApplyLog;

use super::Problem;
use super::secrets::Vault;
use crate::plan::{Action, Check, Notice, Output, Plan, Resource};
use body::Body;
use draft::Draft;
use header::{Header, Kind};

/// The lines of one stream, with a position.
pub struct Lines<'a> {
    lines: Vec<&'a str>,
    at: usize,
}

impl<'a> Lines<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.lines.get(self.at).copied()
    }

    fn advance(&mut self) {
        self.at += 1;
    }

    fn ahead(&self, count: usize) -> impl Iterator<Item = &'a str> {
        self.lines.iter().skip(self.at).take(count).map(|line| without_box(line))
    }
}

/// Diagnostics are drawn in a box when colour is on. Windows consoles misread its character.
fn without_box(line: &str) -> &str {
    let line = line.trim();
    ["│", "Γöé", "â”‚"].iter().find_map(|edge| line.strip_prefix(edge)).map_or(line, str::trim_start)
}

/// Every plan in the text, in order. A unit of a larger run is known to be Terraform's output, so
/// any error in it counts.
pub fn read(text: &str, is_unit: bool, vault: &mut Vault) -> Result<Vec<Plan>, Problem> {
    let lines = Lines { lines: text.lines().collect(), at: 0 };
    let mut reader =
        Reader { lines, vault, drafts: Vec::new(), is_unit, announced: 0, in_other_comment: false };
    while let Some(line) = reader.lines.peek() {
        reader.lines.advance();
        reader.line(line)?;
    }
    if reader.drafts.len() < reader.announced {
        reader.open_draft().note(Notice::Cut);
    }
    Ok(draft::finish(reader.drafts))
}

struct Reader<'a> {
    lines: Lines<'a>,
    vault: &'a mut Vault,
    drafts: Vec<Draft>,
    is_unit: bool,
    /// How many plans there must be, by the opening lines of Atlantis's comments.
    announced: usize,
    /// Atlantis heads the projects of an apply or a policy check as it does those of a plan.
    in_other_comment: bool,
}

impl Reader<'_> {
    /// The latest plan, or a new one if `is_over` says that the latest has ended.
    fn draft(&mut self, is_over: impl Fn(&Draft) -> bool) -> &mut Draft {
        if self.drafts.last().is_none_or(is_over) {
            self.drafts.push(Draft::default());
        }
        let last = self.drafts.len() - 1;
        &mut self.drafts[last]
    }

    fn open_draft(&mut self) -> &mut Draft {
        self.draft(|draft| draft.ended)
    }

    fn latest_draft(&mut self) -> &mut Draft {
        self.draft(|_| false)
    }

    fn line(&mut self, raw: &str) -> Result<(), Problem> {
        let line = without_box(raw);
        let has = |phrase: &str| line.contains(phrase);
        if let Some(header) = Header::read(line, &mut self.lines) {
            self.entry(header)?;
        } else if let Some(totals) = header::totals(line) {
            self.draft(|draft| draft.ended && draft.totals != Some(totals)).end(Some(totals));
        } else if has("will perform the following actions") || has("planned the following actions, but") {
            let draft = self.draft(|draft| draft.ended || draft.listing);
            (draft.listing, draft.in_drift) = (true, false);
            if has("encountered a problem") {
                draft.note(Notice::Errored);
            }
        } else if has("used the selected providers to generate")
            || has("An execution plan has been generated")
        {
            self.draft(|draft| draft.ended || draft.listing).in_drift = false;
        } else if line.starts_with("Note: Objects have changed outside of") {
            self.open_draft().in_drift = true;
        } else if line.ends_with("Objects have changed outside of Terraform</summary>") {
            // tfcmt's comments put the drift after the plan.
            self.latest_draft().in_drift = true;
        } else if line == "Changes to Outputs:" {
            self.outputs()?;
        } else if ends_without_totals(line) {
            self.latest_or_next(line).end(None);
        } else if line.starts_with("Planning failed.")
            || line.starts_with("**Plan Error**")
            || line.starts_with("**Plan Failed**")
        {
            self.open_draft().note(Notice::Errored);
        } else if line.starts_with("Warning: Resource targeting is in effect")
            || line.starts_with("Note: This is a partial plan")
        {
            self.latest_draft().note(Notice::Targeted);
        } else if line.starts_with("Warning: Check block assertion failed") {
            self.failed_check();
        } else if let Some(message) = line.strip_prefix("Error: ") {
            self.error(message, line.len() < raw.trim().len());
        } else if line.starts_with("Ran ") || line.starts_with("### ") {
            self.atlantis(line);
        } else if let Some((address, event)) = apply::event(line) {
            match (event, self.drafts.last_mut()) {
                (apply::Event::Refreshing, _) => drop(self.draft(|draft| draft.ended || draft.listing)),
                (event, Some(draft)) => draft.apply_log.record(address, event),
                (_, None) => {}
            }
        } else if let Some(draft) = self.drafts.last_mut().filter(|draft| !draft.ended)
            && let Some(resource) = legacy::read(line, draft.listing, &mut self.lines, self.vault)?
        {
            draft.plan.resources.push(resource);
        } else if legacy::is_header_with_attributes(line, &self.lines) {
            // An excerpt of a 0.11 plan, without its opening lines.
            self.open_draft().listing = true;
            self.lines.at -= 1;
        }
        Ok(())
    }

    fn atlantis(&mut self, line: &str) {
        if let Some((command, subject)) = line.strip_prefix("Ran ").and_then(|rest| rest.split_once(" for "))
        {
            self.in_other_comment = command != "Plan";
            let projects = subject.split_once(" projects").and_then(|(count, _)| count.parse().ok());
            if let Some(projects) = projects.filter(|_| !self.in_other_comment) {
                self.announced = self.drafts.len().max(self.announced).saturating_add(projects);
            }
        }
        if let Some(name) = header::atlantis_project(line).filter(|_| !self.in_other_comment) {
            self.drafts.push(Draft::named(name));
        }
    }

    /// Comments repeat "No changes." as a summary, and that is no second plan.
    fn latest_or_next(&mut self, line: &str) -> &mut Draft {
        let no_changes = line.starts_with("No ");
        self.draft(|draft| no_changes && (draft.listing || draft.totals.is_some()))
    }

    fn entry(&mut self, header: Header) -> Result<(), Problem> {
        let mut resource = header.resource;
        if header.kind == Kind::Invoked {
            self.latest_draft().invocations += 1;
            return Ok(());
        }
        self.draft(|draft| draft.ended && !(draft.in_drift && header.kind == Kind::Drift));
        let Some(draft) = self.drafts.last_mut() else { return Ok(()) };
        if !read_body(&mut resource, header.has_body, &mut self.lines, self.vault)? {
            let cut = self.lines.peek().is_none();
            draft.note(if cut { Notice::Cut } else { Notice::Unreadable(resource.address.clone()) });
        }
        match header.kind {
            Kind::Deferred => draft.plan.notices.push(Notice::Deferred(resource.address)),
            Kind::Drift => draft.plan.drift.push(resource),
            _ if draft.in_drift && resource.action == Action::NoOp => draft.plan.drift.push(resource),
            _ => draft.plan.resources.push(resource),
        }
        Ok(())
    }

    fn outputs(&mut self) -> Result<(), Problem> {
        self.draft(|draft| draft.ended && (draft.totals.is_none() || !draft.plan.outputs.is_empty()));
        let Some(draft) = self.drafts.last_mut() else { return Ok(()) };
        draft.in_drift = false;
        let mut body = Body::new(&mut self.lines, self.vault);
        while let Some((name, action, sides)) = body.output()? {
            draft.plan.outputs.push(Output { name, action, before: sides.before, after: sides.after });
        }
        if !body.whole || draft.plan.outputs.is_empty() {
            draft.note(Notice::Cut);
        }
        Ok(())
    }

    fn failed_check(&mut self) {
        let name = self.lines.ahead(4).find_map(|line| line.split_once("in check \"")?.1.split_once('"'));
        let address = name.map_or("check".into(), |(name, _)| format!("check.{name}"));
        let checks = &mut self.latest_draft().plan.failed_checks;
        if !checks.iter().rev().take(100).any(|check| check.address == address) {
            checks.push(Check { address, messages: Vec::new() });
        }
    }

    fn error(&mut self, message: &str, boxed: bool) {
        if let Some(draft) = self.drafts.last_mut().filter(|draft| draft.apply_log.has_begun()) {
            return draft.apply_log.fail(message, &self.lines);
        }
        // CI prints errors of its own, such as for the exit code of `-detailed-exitcode`.
        let cites_source = self.lines.ahead(5).any(|line| line.starts_with("on ") && line.contains(" line "));
        if boxed || cites_source || self.drafts.last().map_or(self.is_unit, |draft| !draft.ended) {
            self.latest_draft().note(Notice::Errored);
        }
    }
}

/// The endings of plans that change no resource, and so have no `Plan:` line.
fn ends_without_totals(line: &str) -> bool {
    let endings = [
        "No changes. Your infrastructure",
        "No changes. Infrastructure is up-to-date",
        "No changes. No objects need to be destroyed",
        "This is a refresh-only plan",
        "You can apply this plan to save these new output values",
    ];
    endings.iter().any(|ending| line.starts_with(ending))
}

/// Returns whether the body was whole.
fn read_body(
    resource: &mut Resource,
    has_body: bool,
    lines: &mut Lines,
    vault: &mut Vault,
) -> Result<bool, Problem> {
    if !has_body {
        return Ok(false);
    }
    let mut body = Body::new(lines, vault);
    let sides = body.resource()?;
    let whole = body.whole;
    resource.replace_paths = body.forced;
    if resource.action != Action::Create || resource.forgets_old {
        resource.before = sides.before;
    }
    if !matches!(resource.action, Action::Delete | Action::Forget) {
        resource.after = sides.after;
    }
    Ok(whole)
}
