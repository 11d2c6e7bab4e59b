//! The commands that present a report.

use std::io::{BufWriter, IsTerminal, Write, stdout};
use std::mem::ManuallyDrop;
use std::path::Path;

use nodequake::internal::analysis;
use nodequake::internal::pack::{self, DEFAULT_BUDGET, LinkOptions, Pack};
use nodequake::internal::prose::code;
use nodequake::internal::render::{html, markdown, rules, terminal};
use nodequake::report::Report;

use crate::args::{Explain, Format, Gate, Html, Link};
use crate::inputs::{self, Loaded};
use crate::{Exit, Outcome, files, gate, output};

/// Empty when the page could not be built.
const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/nodequake.html"));

pub fn explain(args: &Explain) -> Outcome {
    let is_for_markdown = args.viewer_url.is_some() || args.report_url.is_some() || args.max_size.is_some();
    if is_for_markdown && args.format != Format::Markdown {
        return Err("`--viewer-url`, `--report-url` and `--max-size` need `--format markdown`.".into());
    }
    let Loaded { pack, is_gated, .. } = inputs::load(&args.inputs, &args.gate)?;
    // The process ends next, and freeing a large report piece by piece takes time.
    let pack = ManuallyDrop::new(pack);
    let report = ManuallyDrop::new(analysis::report(&pack));
    match args.format {
        // It is written even with no plan, so that it replaces the verdict of an earlier run.
        Format::Markdown => output::print(comment(args, &pack, &report))?,
        // With no plan, the verdict would be `none`.
        _ if pack.plans.is_empty() => {}
        Format::Json => output::stream(|out| {
            // serde writes a few bytes at a time, which the escaping should see in bulk.
            let mut json = BufWriter::new(output::JsonWriter::new(out));
            if stdout().is_terminal() {
                serde_json::to_writer_pretty(&mut json, &*report)?;
            } else {
                serde_json::to_writer(&mut json, &*report)?;
            }
            writeln!(json)?;
            json.flush()
        })?,
        Format::Text => {
            let options =
                terminal::Options { width: output::width(), colour: output::has_colour(), all: args.all };
            output::print(terminal::render(&report, &options))?;
        }
    }
    Ok(match (&pack.gate, &report.gate) {
        (Some(terms), Some(decision)) if is_gated && pack.errors.is_empty() => {
            gate::conclude(terms, decision)
        }
        _ => status(&pack),
    })
}

fn comment(args: &Explain, pack: &Pack, report: &Report) -> String {
    let viewer_url = if pack.plans.is_empty() { None } else { args.viewer_url.as_deref() };
    let link = viewer_url.map(|viewer_url| {
        pack::link(pack, &LinkOptions { viewer_url, budget: DEFAULT_BUDGET, minimal: false })
    });
    let max_size = args.max_size.unwrap_or(markdown::DEFAULT_SIZE);
    markdown::render(
        report,
        &markdown::Options { max_size, link: link.as_ref(), report_url: args.report_url.as_deref() },
    )
}

pub fn html(args: &Html) -> Outcome {
    let Loaded { pack, files, .. } = inputs::load(&args.inputs, &args.gate)?;
    files::refuse_overwrite(&args.output, files.iter().chain(&args.gate.accept).chain(&args.gate.policy))?;
    if pack.plans.is_empty() {
        return Ok(Exit::Failed);
    }
    let page = html::page(PAGE, &pack, &analysis::report(&pack)).ok_or(
        "This nodequake was built without its page. Run `rustup target add wasm32-unknown-unknown`, then \
         install it again; in a checkout, run `scripts/build`.",
    )?;
    if args.output == Path::new("-") {
        output::print(page)?;
    } else {
        files::write(&args.output, page.as_bytes(), files::SHARED)?;
    }
    Ok(status(&pack))
}

pub fn link(args: &Link) -> Outcome {
    let Loaded { mut pack, .. } = inputs::load(&args.inputs, &Gate::default())?;
    if pack.plans.is_empty() {
        return Ok(Exit::Failed);
    }
    if let Some(address) = &args.resource {
        let report = analysis::report(&pack);
        let plan =
            report.plans.iter().position(|plan| plan.resources.iter().any(|it| it.address == *address));
        let plan = plan.ok_or_else(|| format!("No plan has a change at {}.", code(address)))?;
        pack.focus = Some((plan, address.clone()));
    }
    let options = LinkOptions { viewer_url: &args.viewer_url, budget: args.budget, minimal: args.minimal };
    let link = pack::link(&pack, &options);
    output::print(format!("{}\n", link.url))?;
    output::note("Anyone who has this link can read the redacted plan in it, and it cannot be revoked.");
    if link.shed {
        output::note("To be shorter, it leaves out detail that no rule reads. Every finding is in it.");
    }
    if !link.fits {
        output::note(&format!(
            "It does not fit the budget: {} characters against {}. Share the file from `nodequake html` \
             instead.",
            link.url.len(),
            args.budget
        ));
    }
    Ok(status(&pack))
}

pub fn rules(id: Option<&str>) -> Outcome {
    let text = match id {
        Some(id) => rules::explain(id)
            .ok_or_else(|| format!("There is no rule {}. `nodequake rules` lists them.", code(id)))?,
        None => rules::list(),
    };
    output::print(text).map(|()| Exit::Done)
}

fn status(pack: &Pack) -> Exit {
    if pack.errors.is_empty() { Exit::Done } else { Exit::Failed }
}
