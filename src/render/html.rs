//! A saved report: the viewer's page with the redacted plans in it, and a plain summary for readers
//! whose browser blocks scripts.

use crate::digest::{self, Located};
use crate::pack::{self, Pack, SAVED_OPENING};
use crate::report::prose::{code, count, list, spans, visible};
use crate::report::standing::Badge;
use crate::report::{Group, Report, labels};

const START: &str = "<!--report-->";
const END: &str = "<!--/report-->";

/// `None` if `page` is not the viewer's page.
pub fn page(page: &str, pack: &Pack, report: &Report) -> Option<String> {
    let (head, rest) = page.split_once(START)?;
    let (_, tail) = rest.split_once(END)?;
    Some(format!("{head}{START}{SAVED_OPENING}{}\">{}</div>{END}{tail}", pack::saved(pack), summary(report)))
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

fn summary(report: &Report) -> String {
    let mut html = format!("<main><h1 data-verdict=\"{}\">{}</h1>", report.verdict, digest::verdict(report));
    paragraph(&mut html, &report.headline);
    paragraph(&mut html, "This is the summary. With scripts allowed, this file also shows every change.");
    for unread in &report.errors {
        paragraph(&mut html, &format!("{}: {}", code(&unread.name), unread.message));
    }
    for warning in digest::warnings(report) {
        paragraph(&mut html, &warning);
    }
    for plan in digest::ranked_plans(report) {
        let headline = if report.plans.len() > 1 { &plan.headline } else { "" };
        paragraph(&mut html, &format!("{}: {}. {headline}", code(&plan.name), labels::summary(plan.summary)));
        for check in &plan.failed_checks {
            paragraph(&mut html, &format!("The check on {} failed.", code(&check.address)));
        }
    }
    for group in &report.groups {
        write_group(&mut html, report, group);
    }
    html + "</main>"
}

fn write_group(html: &mut String, report: &Report, group: &Group) {
    let resources = || group.members.iter().map(|member| member.resource_in(report));
    let Some((resource, member)) = resources().zip(&group.members).next() else { return };
    let finding = &resource.findings[member.finding];
    let badge = if group.is_only_a_cause(report) { Badge::cause() } else { Badge::of_finding(finding) };
    html.push_str(&format!("<h2>{}: {}</h2>", badge.text, prose(&group.title)));
    let spread = if report.plans.len() > 1 {
        format!(", in {}", count(group.workspaces, "workspace"))
    } else {
        String::new()
    };
    paragraph(html, &format!("On {}{spread}.", list(resources().map(|resource| code(&resource.address)))));
    paragraph(html, &format!("{} Evidence: {}.", finding.explanation, labels::evidence(finding.evidence)));
    for resource in resources() {
        if let Some(reason) = &resource.accepted {
            let address = escape(&resource.address);
            html.push_str(&format!("<p>Accepted on <code>{address}</code>: {}</p>", escape(reason)));
        }
    }
    let findings = group.members.iter().map(|member| {
        let resource = member.resource_in(report);
        (Located { plan: &report.plans[member.plan], resource }, &resource.findings[member.finding])
    });
    for fix in digest::fixes(findings) {
        let remedy = fix.remedy;
        paragraph(html, &format!("{} {}", fix.title(report.plans.len() > 1), remedy.text));
        if let Some(code) = &remedy.code {
            let lines: Vec<String> = code.lines().map(escape).collect();
            html.push_str(&format!("<pre>{}</pre>", lines.join("\n")));
        }
    }
}
