//! `nodequake comment`: reviews the plans of a pull request, keeps one comment up to date, and gates.

mod approvals;
mod base;
mod environment;
mod http;
mod job;
mod keep;
mod service;

use std::path::Path;

use crate::Exit;
use crate::Outcome;
use crate::args::Comment;
use crate::commands;
use crate::files;
use crate::gate::{Criteria, POLICY_FILE, RECOMMENDED_POLICY};
use crate::inputs::{self, Loaded};
use crate::measured;
use crate::output;
use crate::reader::Reader;
use crate::team;
use nodequake::internal::analysis::Results;
use nodequake::internal::prose::code;
use nodequake::internal::render::markdown;
use nodequake::report::Report;

pub use environment::TOKEN_VARIABLES;

use base::Base;
use environment::{Run, Target};
use http::FailureKind;
use service::Service;

/// The verdict of an earlier run must not be left standing.
const DID_NOT_RUN: &str = "### 🔴 nodequake did not run\n\nThere is no verdict. The job's log says why.\n";

pub fn comment(args: &Comment) -> Outcome {
    let is_offline = args.no_post && args.no_gate && args.gate.rules.is_empty();
    let service = match if is_offline { None } else { Target::find(args.pull_request.as_deref())? } {
        Some(target) => {
            let token = target.token()?;
            Some(Service::new(target, token))
        }
        None => None,
    };
    let (loaded, results) = match review(args, service.as_ref()) {
        Ok(reviewed) => reviewed,
        Err(message) => {
            output::error(&message);
            job::set_output("status", "unreadable")?;
            return publish(args, service.as_ref(), DID_NOT_RUN).map(|_| Exit::Failed);
        }
    };
    job::describe(&results)?;
    let size = markdown::DEFAULT_SIZE - keep::MARKS_SIZE;
    let text = commands::markdown(&loaded.pack, &results, &args.links, size);
    let is_posted = publish(args, service.as_ref(), &text);
    if is_posted != Ok(true) && !results.plans.is_empty() {
        output::print(commands::text(&results, false))?;
    }
    let exit = loaded.conclude(results.gate.as_ref());
    job::set_output("reached", if exit == Exit::Blocked { "true" } else { "false" })?;
    save(args, &loaded, &results)?;
    is_posted.map(|_| exit)
}

fn review(args: &Comment, service: Option<&Service>) -> Outcome<(Loaded, Results)> {
    if args.did_not_run {
        return Err("There is no verdict.".into());
    }
    let (criteria, notes) = criteria(args, service)?;
    let loaded = inputs::load_with(&args.inputs, criteria, Reader::new(&args.inputs.context));
    let mut results = loaded.results();
    for note in &notes {
        output::note(note);
    }
    results.warnings.extend(notes);
    Ok((loaded, results))
}

/// The gate as the base branch and the labels set it, and what a reader should know of that.
fn criteria(args: &Comment, service: Option<&Service>) -> Outcome<(Criteria, Vec<String>)> {
    let pull_request = service.map(Service::pull_request).transpose()?;
    let pull_request = service.zip(pull_request.as_ref());
    let base = Base(pull_request.map(|(service, it)| (service, it.base_branch.as_str())));
    let mut notes = Vec::new();
    let mut note_missing = |path, consequence: &str| {
        let place =
            base.0.map_or("The checkout".into(), |(_, branch)| format!("The branch {}", code(branch)));
        let name = base::path_in_checkout(path).unwrap_or_default();
        notes.push(format!("{place} has no {}, so {consequence}.", code(name)));
    };

    let mut criteria = Criteria::of_flags(&args.gate);
    for path in &args.gate.rules {
        match base.read(path)? {
            found if found.is_empty() => note_missing(path, "no rules from there apply"),
            found => team::add(&mut criteria.rules, path, found)?,
        }
    }
    let read_rules = |path: &Path| base.read(path);
    let policy_path = args.gate.policy.clone().unwrap_or_else(|| files::checkout().join(POLICY_FILE));
    if !args.no_gate {
        match base.read_file(&policy_path)? {
            Some(bytes) => criteria.set_policy(&policy_path, &bytes, &read_rules)?,
            None if args.gate.policy.is_none() && !args.gate.fail_on.is_empty() => {}
            None => {
                note_missing(&policy_path, "the recommended policy applies");
                criteria.set_policy(&policy_path, RECOMMENDED_POLICY.as_bytes(), &read_rules)?;
            }
        }
    }
    if let Some(path) = &args.gate.accept {
        match base.read_file(path)? {
            Some(bytes) => criteria.accept(path, &bytes)?,
            None => note_missing(path, "nothing is accepted"),
        }
    }
    // A shorter time could talk a timeout past the gate. A job that only reports may lack access to the branch.
    let measured_path = measured::path(&args.inputs.context);
    let measured = if criteria.is_gate() { &base } else { &Base(None) }.read_file(&measured_path)?;
    criteria.measured = measured::parse(&measured_path, measured)?;
    if let Some((service, pull_request)) = pull_request
        && criteria.is_gate()
    {
        let approvals = approvals::read(service, pull_request, criteria.author_may_approve);
        criteria.terms.approved.extend(approvals.fingerprints);
        notes.extend(approvals.notes);
    }
    Ok((criteria, notes))
}

/// Returns whether the text is now the comment.
fn publish(args: &Comment, service: Option<&Service>, text: &str) -> Outcome<bool> {
    job::set_summary(text)?;
    let Some(service) = service.filter(|_| !args.no_post) else { return Ok(false) };
    match keep::keep(service, &args.key, &Run::find(args.commit.as_deref()), text) {
        Ok(Some(url)) => {
            let url = service.client.without_token(&url);
            output::note(&format!("The review is at {url}"));
            return job::set_output("comment-url", &url).map(|()| true);
        }
        Ok(None) => output::note("The pull request has a newer run, so the comment is left to that one."),
        Err(failure) if failure.kind == FailureKind::Forbidden => output::note(&format!(
            "The token may not comment, as is usual for a fork. Otherwise, give it `pull-requests: write` on \
             GitHub, or the scope `api` on GitLab. {}",
            failure.message
        )),
        Err(failure) => return Err(failure.message),
    }
    Ok(false)
}

fn save(args: &Comment, loaded: &Loaded, results: &Results) -> Outcome<()> {
    if let Some(path) = &args.code_quality {
        loaded.write(path, &job::code_quality(results))?;
    }
    if results.plans.is_empty() {
        return Ok(());
    }
    if let Some(path) = &args.json {
        let report = Report::from(results.clone());
        loaded.write(path, &serde_json::to_string(&report).map_err(|error| error.to_string())?)?;
        job::set_output("json-file", &files::name(path))?;
    }
    if let Some(path) = &args.html {
        // The verdict matters more than its attachment.
        match commands::page(&loaded.pack, results) {
            Ok(page) => loaded.write(path, &page)?,
            Err(message) => output::note(&format!("There is no HTML report. {message}")),
        }
    }
    Ok(())
}
