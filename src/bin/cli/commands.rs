//! The commands that present a report.

use std::io::{BufWriter, IsTerminal, Write, stdout};
use std::mem::ManuallyDrop;
use std::path::Path;

use crate::Exit;
use crate::Outcome;
use crate::args::{Explain, Form, Format, Gate, Html, Link, Links, View};
use crate::files;
use crate::inputs::{self, Loaded};
use crate::output;
use crate::process;
use nodequake::internal::analysis;
use nodequake::internal::analysis::Results;
use nodequake::internal::pack::{self, LinkOptions, Pack};
use nodequake::internal::prose::code;
use nodequake::internal::render::{html, markdown, terminal};
use nodequake::report::Report;

/// Empty when the page could not be built.
const PAGE: &str = include_str!(concat!(env!("OUT_DIR"), "/nodequake.html"));

pub fn explain(args: &Explain) -> Outcome {
    check_form(&args.form)?;
    print_review(inputs::load(&args.inputs, &args.gate)?, &args.form)
}

pub fn check_form(Form { format, links, max_size, .. }: &Form) -> Outcome<()> {
    let is_for_markdown = links.viewer_url.is_some() || links.report_url.is_some() || max_size.is_some();
    if is_for_markdown && *format != Format::Markdown {
        return Err("`--viewer-url`, `--report-url` and `--max-size` need `--format markdown`.".into());
    }
    Ok(())
}

pub fn print_review(loaded: Loaded, form: &Form) -> Outcome {
    let loaded = ManuallyDrop::new(loaded);
    let results = in_form(loaded.results(), form);
    let decision = results.gate.clone();
    print_report(&loaded.pack, results, form)?;
    Ok(loaded.conclude(decision.as_ref()))
}

pub fn in_form(mut results: Results, form: &Form) -> Results {
    if form.literal {
        results.show_literally();
    }
    results
}

/// The process ends soon, and freeing a large plan's results piece by piece takes time, so they are left.
pub fn print_report(pack: &Pack, results: Results, form: &Form) -> Outcome<()> {
    let results = ManuallyDrop::new(results);
    match form.format {
        // It is written even with no plan, so that it replaces the verdict of an earlier run.
        Format::Markdown => {
            let size = form.max_size.unwrap_or(markdown::DEFAULT_SIZE);
            output::print(markdown(pack, &results, &form.links, size))?;
        }
        // With no plan, the verdict would be `none`.
        _ if results.plans.is_empty() => {}
        Format::Json => output::stream(|out| {
            let report = ManuallyDrop::new(Report::from(ManuallyDrop::into_inner(results)));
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
        Format::Text => output::print(text(&results, form.all || form.literal))?,
    }
    Ok(())
}

pub fn text(results: &Results, all: bool) -> String {
    terminal::render(results, &terminal_options(all))
}

pub fn terminal_options(all: bool) -> terminal::Options {
    terminal::Options { width: output::width(), colour: output::has_colour(), all }
}

pub fn markdown(pack: &Pack, results: &Results, links: &Links, max_size: usize) -> String {
    let viewer_url = if pack.plans.is_empty() { None } else { links.viewer_url.as_deref() };
    let link = viewer_url.map(|viewer_url| pack::link_for_comment(pack, results, viewer_url));
    markdown::render(
        results,
        &markdown::Options { max_size, link: link.as_ref(), report_url: links.report_url.as_deref() },
    )
}

pub fn page(pack: &Pack, results: &Results) -> Outcome<String> {
    Ok(html::page(PAGE, pack, results).ok_or(
        "This nodequake was built without its page. Run `rustup target add wasm32-unknown-unknown`, then \
         install it again; in a checkout, run `scripts/build`.",
    )?)
}

pub fn html(args: &Html) -> Outcome {
    let loaded = inputs::load(&args.inputs, &args.gate)?;
    loaded.refuse_overwrite(&args.output)?;
    if loaded.pack.plans.is_empty() {
        return Ok(Exit::Failed);
    }
    let page = page(&loaded.pack, &analysis::results(&loaded.pack))?;
    if args.output == Path::new("-") {
        output::print(page)?;
    } else {
        loaded.write(&args.output, &page)?;
    }
    Ok(loaded.status())
}

pub fn view(args: &View) -> Outcome {
    let loaded = inputs::load(&args.inputs, &args.gate)?;
    if loaded.pack.plans.is_empty() {
        return Ok(Exit::Failed);
    }
    let results = analysis::results(&loaded.pack);
    let page = page(&loaded.pack, &results)?;
    // The browser may open it long after this process has ended, so it stays.
    let (mut file, path) = files::temporary("nodequake-", ".html")?;
    file.write_all(page.as_bytes()).map_err(|error| format!("Cannot write the page: {error}."))?;
    output::print(format!("{}\n", path.display()))?;
    if let Err(error) = process::open_in_browser(&path) {
        output::note(&format!("No browser could be started: {error}. Open the file yourself."));
    }
    Ok(loaded.conclude(results.gate.as_ref()))
}

pub fn link(args: &Link) -> Outcome {
    let loaded = inputs::load(&args.inputs, &Gate { rules: args.rules.clone(), ..Gate::default() })?;
    let (status, mut pack) = (loaded.status(), loaded.pack);
    if pack.plans.is_empty() {
        return Ok(Exit::Failed);
    }
    if let Some(address) = &args.resource {
        let results = analysis::results(&pack);
        let plan =
            results.plans.iter().position(|plan| plan.resources.iter().any(|it| it.address == *address));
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
    Ok(status)
}
