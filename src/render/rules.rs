//! The rules themselves, written from the registry: a list, one explanation, and the reference.

use indexmap::IndexMap;

use crate::engine::Family;
use crate::engine::table::{ListedFact, Listing};
use crate::report::labels;
use crate::rules;

const INTRODUCTION: &str = "# Rules

These pages are generated from the rule registry by `UPDATE_DOCS=1 cargo test --test rules reference`.
`nodequake rules ID` prints one entry. [How the rollout is worked out](rollout.md) explains the
evidence levels; no rule has been tried against a live cluster.

An attribute covers everything beneath it. Where several rules name an attribute, one whose condition on the
values holds wins over one without a condition, and then the one that names the longer path. An attribute
that no rule names is `unknown` on a cluster or a pool, and `not_assessed` elsewhere.

| page | rules |
| --- | --: |
";

/// One page of the reference.
pub struct Page {
    /// Below the folder of the manual.
    pub path: String,
    pub text: String,
}

/// One rule a line: its id, then its summary.
pub fn list() -> String {
    let listings = rules::listings();
    let width = listings.iter().map(|listing| listing.rule.id.len()).max().unwrap_or(0);
    listings.iter().map(|Listing { rule, .. }| format!("{:width$}  {}\n", rule.id, rule.summary)).collect()
}

/// Everything about one rule, as plain text.
pub fn explain(id: &str) -> Option<String> {
    let listing = rules::listings().into_iter().find(|listing| listing.rule.id == id)?;
    let rule = listing.rule;
    let mut text = format!("{id}: {}\n\n{}\n\n", rule.summary, rule.explanation);
    for fact in facts(listing) {
        text += &format!("{}: {}\n", fact.name, fact.text);
    }
    text += "Sources:\n";
    for source in rule.sources {
        text += &format!("  {source}\n");
    }
    Some(text)
}

/// Every rule as Markdown: an index, and a page for each platform or set of services.
pub fn reference() -> Vec<Page> {
    let mut index = String::from(INTRODUCTION);
    let mut pages = Vec::new();
    for family in rules::families() {
        let path = format!("rules/{}.md", family.id);
        index += &format!("| [{}]({path}) | {} |\n", family.title, family.listings().len());
        pages.push(Page { path, text: family_page(family) });
    }
    pages.push(Page { path: "rules.md".into(), text: index });
    pages
}

fn family_page(family: &Family) -> String {
    let mut sections: IndexMap<&str, Vec<Listing>> = IndexMap::new();
    for listing in family.listings() {
        sections
            .entry(listing.table.unwrap_or("Rules that are not about one attribute"))
            .or_default()
            .push(listing);
    }
    let mut page =
        format!("# {}\n\nPart of [the rules](../rules.md). This page is generated.\n", family.title);
    for (heading, mut listings) in sections {
        listings.sort_by_key(|listing| listing.rule.id);
        page += &format!("\n## {heading}\n\n| rule | says |\n| --- | --- |\n");
        for Listing { rule, .. } in &listings {
            page += &format!("| [`{0}`](#{0}) | {1} |\n", rule.id, rule.summary);
        }
        page.extend(listings.into_iter().map(entry));
    }
    page
}

fn entry(listing: Listing) -> String {
    let rule = listing.rule;
    let mut text = format!("\n### {}\n\n{}. {}\n\n", rule.id, rule.summary, rule.explanation);
    for fact in facts(listing) {
        text += &format!("- **{}:** {}\n", fact.name, fact.text);
    }
    text += "- **Sources:**\n";
    for source in rule.sources {
        text += &format!("  - <{source}>\n");
    }
    text
}

fn facts(Listing { rule, mut facts, .. }: Listing) -> Vec<ListedFact> {
    facts.push(ListedFact { name: "Evidence", text: labels::evidence(rule.evidence).into() });
    facts.push(ListedFact { name: "Remedy", text: format!("{}. {}", rule.remedy.title, rule.remedy.text) });
    facts
}
