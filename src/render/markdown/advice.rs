//! Writes the fixes, the reasons behind them, the rolls and what it all rests on.

use super::changes::located_name;
use super::escape::{code, fence, link, prose, row};
use crate::prose::count;
use crate::results::Results;
use crate::words::review::{Basis, Claim, Problem, Review, Step};
use crate::words::{self, Located, RolloutText, labels};

/// A step with more variants than these folds them.
const VARIANTS_IN_VIEW: usize = 3;

pub struct Steps<'a> {
    pub problems: &'a [Problem],
    pub names_plans: bool,
    /// Where only one resource is listed, a step need not say which it is for.
    pub names_resources: bool,
}

impl Steps<'_> {
    pub fn step(&self, index: usize) -> String {
        let problem = &self.problems[index];
        let mut body = self.lead(problem);
        if problem.fix.variants.len() > VARIANTS_IN_VIEW {
            let parts = count(problem.fix.variants.len(), "part");
            body += &format!("\n\n<details><summary>All {parts} are needed</summary>\n\n");
            body += &format!("{}</details>", variants(&problem.fix));
        } else {
            body += if problem.fix.variants.len() > 1 { "\n\n" } else { " " };
            body += &variants(&problem.fix);
        }
        numbered(index, &body)
    }

    /// Part of a fix can do harm, so one that does not fit is only named.
    pub fn short_step(&self, index: usize) -> String {
        numbered(index, &format!("{} `nodequake explain` shows how.", self.lead(&self.problems[index])))
    }

    fn lead(&self, problem: &Problem) -> String {
        let title = prose(&problem.fix.title);
        if problem.resources.is_empty() {
            return format!("**{title}.** {}.", prose(&problem.title));
        }
        if !self.names_resources {
            return format!("**{title}.**");
        }
        format!("**{title}** ({}).", prose(&problem.names(self.names_plans)))
    }
}

fn numbered(index: usize, body: &str) -> String {
    let mut margin = format!("{}. ", index + 1);
    let mut item = String::new();
    for line in body.trim_end().lines() {
        if !line.is_empty() {
            item += &margin;
        }
        item += line;
        item.push('\n');
        margin = " ".repeat(margin.len());
    }
    item
}

fn variants(step: &Step) -> String {
    let mut text = String::new();
    for (sentence, variant) in step.sentences() {
        text += &format!("{}\n\n", prose(&sentence));
        if let Some(code) = &variant.code {
            text += &fence(variant.language.as_deref().unwrap_or_default(), code);
        }
    }
    text
}

/// Why a problem happens, and the other ways to meet it.
pub fn reasons(problem: &Problem) -> String {
    let mut text: String = problem.claims.iter().map(claim).collect();
    for way in &problem.other_ways {
        text += &format!("*{}.* {}", prose(&way.title), variants(way));
    }
    text
}

fn claim(claim: &Claim) -> String {
    let others =
        if claim.others > 0 { format!(" (and {} more like it)", claim.others) } else { String::new() };
    let mut evidence = vec![code(&claim.rule), labels::evidence(claim.evidence).into()];
    for (index, url) in claim.sources.iter().enumerate() {
        evidence.push(link(&format!("source {}", index + 1), url));
    }
    format!(
        "**{}{others}.** {} ({})\n\n",
        prose(&claim.title),
        prose(&claim.explanation),
        evidence.join(", ")
    )
}

pub fn roll(results: &Results, located: &Located) -> String {
    let Some(RolloutText { summary, calls, zones }) = words::rollout(located.resource) else {
        return String::new();
    };
    let name = located_name(results, located.plan, words::short_name(located.resource));
    let mut text = format!("{name}: {}\n\n", prose(&summary));
    for call in &calls {
        text += &format!("1. {}\n", prose(call));
    }
    if !zones.is_empty() {
        text += "\n| Zone, in any order | Nodes | Done after |\n| :-- | --: | :-- |\n";
    }
    for zone in zones {
        text += &row([code(&zone.name), zone.nodes.to_string(), zone.done_after]);
    }
    text + "\n"
}

pub fn basis(basis: &Basis) -> String {
    let sources: Vec<String> = basis.sources.iter().map(|source| link(&source.label, &source.url)).collect();
    let sources =
        if sources.is_empty() { String::new() } else { format!(" Sources: {}.", sources.join(", ")) };
    format!("- **{}:** {}{sources}\n", basis.topic, prose(&basis.text_and_advice()))
}

pub fn applies(review: &Review) -> String {
    let mut text = format!("**{}**\n\n", review.applies_heading());
    for (index, apply) in review.applies.iter().enumerate() {
        text += &format!("{}. {}\n", index + 1, prose(apply));
    }
    text + "\n"
}
