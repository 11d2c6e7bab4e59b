//! A saved report: the viewer's page with the redacted plans in it, and a plain summary for readers
//! whose browser blocks scripts. The summary has the order and the words of the comment.

use crate::pack::{self, Pack, SAVED_OPENING};
use crate::prose::{code, count, spans, visible};
use crate::results::{Results, Standing};
use crate::words::review::{Problem, Review, Step};
use crate::words::{self, DiffStyle, GateText, Located, WorkloadsText, labels};

// Every resource is named, but the values of a large plan would double the size of the file.
const MOST_DIFFS: usize = 200;
const MOST_LINES: usize = 12;
const STYLE: DiffStyle = DiffStyle { two_lines: false, longest_value: 200, is_whole: false };

const START: &str = "<!--report-->";
const END: &str = "<!--/report-->";

/// `None` if `page` is not the viewer's page.
pub fn page(page: &str, pack: &Pack, results: &Results) -> Option<String> {
    let (head, rest) = page.split_once(START)?;
    let (_, tail) = rest.split_once(END)?;
    Some(format!("{head}{START}{SAVED_OPENING}{}\">{}</div>{END}{tail}", pack::saved(pack), summary(results)))
}

fn escape(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn prose(text: &str) -> String {
    let mut html = String::new();
    for (is_code, text) in spans(text) {
        if is_code {
            html.push_str(&format!("<code>{}</code>", escape(text)));
        } else {
            html.push_str(&escape(text));
        }
    }
    html
}

fn paragraph(html: &mut String, text: &str) {
    html.push_str(&format!("<p>{}</p>", prose(text)));
}

fn preformatted(html: &mut String, lines: impl Iterator<Item = impl AsRef<str>>) {
    let lines: Vec<String> = lines.map(|line| escape(line.as_ref())).collect();
    if !lines.is_empty() {
        html.push_str(&format!("<pre>{}</pre>", lines.join("\n")));
    }
}

fn summary(results: &Results) -> String {
    let (review, gate) = (Review::in_full(results), GateText::of(results));
    let resources = words::ranked_resources(results);
    let (alarming, others) = words::split_alarming(&resources);

    let mut html = String::from("<main>");
    write_verdict(&mut html, results, &review, gate.as_ref());
    write_notices(&mut html, results);
    write_resources(&mut html, results, "Changes", if alarming.is_empty() { others } else { alarming });
    write_workloads(&mut html, results);
    write_steps(&mut html, results, &review);
    if let Some(gate) = &gate {
        write_gate(&mut html, gate);
    }
    if !alarming.is_empty() {
        write_resources(&mut html, results, "Other changes", others);
    }
    html.push_str("<h2>What this rests on</h2>");
    for basis in &review.basis {
        paragraph(&mut html, &format!("{}: {}", basis.topic, basis.text_and_advice()));
    }
    html + "</main>"
}

fn write_verdict(html: &mut String, results: &Results, review: &Review, gate: Option<&GateText>) {
    let blocked = gate.map_or("", |gate| &gate.lead);
    html.push_str(&format!(
        "<h1 data-verdict=\"{}\">{blocked}{}</h1>",
        results.verdict,
        prose(&review.headline)
    ));
    paragraph(html, &review.byline());
    for fact in &review.facts {
        paragraph(html, &format!("{} {}. {}", fact.lead(), fact.value, fact.note));
    }
    paragraph(html, "This is the summary. With scripts allowed, this file also shows every value.");
}

fn write_notices(html: &mut String, results: &Results) {
    for unread in &results.errors {
        paragraph(html, &format!("Not read: {}. {}", code(&unread.name), unread.message));
    }
    for warning in words::all_warnings(results) {
        paragraph(html, &warning);
    }
    for plan in words::ranked_plans(results) {
        let effect = Standing::of_plan(plan).text();
        paragraph(html, &format!("{}: {effect}. {}.", code(&plan.name), labels::summary(plan.summary)));
        for check in &plan.failed_checks {
            paragraph(html, &format!("The check on {} failed.", code(&check.address)));
        }
    }
}

fn write_workloads(html: &mut String, results: &Results) {
    let Some(text) = WorkloadsText::of(results) else { return };
    html.push_str("<h2>Workloads</h2>");
    paragraph(html, &text.summary);
    for row in text.rows {
        paragraph(html, &format!("{}: {}. {}", row.name, row.workload.outcome, row.workload.explanation));
    }
}

fn write_resources(html: &mut String, results: &Results, title: &str, resources: &[Located]) {
    if resources.is_empty() {
        return;
    }
    html.push_str(&format!("<h2>{title}</h2><ul>"));
    for (index, located) in resources.iter().enumerate() {
        html.push_str("<li>");
        write_resource(html, results, located);
        if index < MOST_DIFFS {
            write_diff(html, located);
        }
        html.push_str("</li>");
    }
    html.push_str("</ul>");
}

fn write_resource(html: &mut String, results: &Results, located: &Located) {
    let resource = located.resource;
    let effect = words::real_effect(resource);
    html.push_str(&format!("<code>{}</code>", escape(&resource.address)));
    if results.is_fleet() {
        html.push_str(&format!(" in <code>{}</code>", escape(&located.plan.name)));
    }
    html.push_str(&format!(" ({}): <b>{}</b>", labels::planned(resource), located.standing().text()));
    if !effect.detail.is_empty() {
        html.push_str(&format!(", {}", prose(&effect.detail)));
    }
    for line in effect.timeout.iter().chain(&effect.finding) {
        html.push_str(&format!("<br>{}", prose(line)));
    }
    for remark in words::remarks(resource) {
        let quoted = escape(remark.quoted.unwrap_or_default());
        html.push_str(&format!("<br>{}: {} {quoted}", remark.label, prose(&remark.text)));
    }
}

fn write_diff(html: &mut String, located: &Located) {
    let mut lines = words::diff_lines(&located.resource.diff().rows, STYLE);
    let mut shown: Vec<String> =
        lines.by_ref().take(MOST_LINES).map(|line| format!("{} {}", line.sign, line.words.text)).collect();
    let rest = lines.count();
    if rest > 0 {
        shown.push(format!("… and {}", count(rest, "more line")));
    }
    preformatted(html, shown.iter());
}

fn write_steps(html: &mut String, results: &Results, review: &Review) {
    if review.problems.is_empty() {
        return;
    }
    html.push_str(&format!("<h2>{}</h2><ol>", review.advice_heading()));
    for problem in &review.problems {
        write_problem(html, results, problem);
    }
    html.push_str("</ol>");
    if !review.applies.is_empty() {
        let items: Vec<String> =
            review.applies.iter().map(|apply| format!("<li>{}</li>", prose(apply))).collect();
        html.push_str(&format!("<h2>{}</h2><ol>{}</ol>", review.applies_heading(), items.concat()));
    }
    if let Some(then) = &review.then {
        paragraph(html, &format!("Then: {then}"));
    }
}

fn write_problem(html: &mut String, results: &Results, problem: &Problem) {
    let subject = problem.subject(results.is_fleet());
    html.push_str(&format!("<li><b>{}</b> ({})", prose(&problem.fix.title), prose(&subject)));
    write_variants(html, &problem.fix);
    for claim in &problem.claims {
        let evidence = labels::evidence(claim.evidence);
        paragraph(html, &format!("Why: {}. {} Evidence: {evidence}.", claim.title, claim.explanation));
    }
    for way in &problem.other_ways {
        html.push_str(&format!("<details><summary>Other way: {}</summary>", prose(&way.title)));
        write_variants(html, way);
        html.push_str("</details>");
    }
    html.push_str("</li>");
}

fn write_variants(html: &mut String, step: &Step) {
    for (sentence, variant) in step.sentences() {
        paragraph(html, &sentence);
        preformatted(html, variant.code.as_deref().unwrap_or_default().lines());
    }
}

fn write_gate(html: &mut String, gate: &GateText) {
    html.push_str("<h2>Gate</h2>");
    paragraph(html, &format!("{} {}", gate.result, gate.advice));
    for line in gate.lines() {
        let label = line.label.as_ref().map(|label| format!(" Label: {}", code(label)));
        paragraph(html, &format!("{}{}", line.text, label.unwrap_or_default()));
    }
}
