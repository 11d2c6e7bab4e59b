//! The rules themselves, written from the catalogue: a list, one explanation, and the reference.

use itertools::Itertools;

use crate::catalog::team::TeamRules;
use crate::catalog::{self, Document, Effect, Occasion, Rule};
use crate::judge::words;
use crate::plan::VersionRange;
use crate::prose::{visible, visible_line};
use crate::report::{Evidence, Severity};
use crate::words::labels;

const INTRODUCTION: &str = "# Rules

These pages are generated from the folder `rules` by `UPDATE_DOCS=1 cargo test --test rules reference`.
`nodequake rules ID` prints one entry. [How the rollout is worked out](rollout.md) explains the
evidence levels; no rule has been tried against a live cluster.

An attribute covers everything beneath it. Every rule that covers a changed line and whose condition holds gives
a finding, unless another takes its place. A line that is neither behind a finding nor listed as harmless is
`unknown` on a cluster or a pool, and `not_assessed` elsewhere.

| page | rules |
| --- | --: |
";

/// A rule, and where it is written.
struct Listing<'a> {
    /// `None` for a team's rule.
    file: Option<&'static str>,
    document: &'a Document,
    rule: &'a Rule,
}

/// One page of the reference.
pub struct Page {
    /// Below the folder of the manual.
    pub path: String,
    pub text: String,
}

/// Every rule, in order of id.
fn listings(own: &TeamRules) -> Vec<Listing<'_>> {
    let mut documents: Vec<_> = own.documents().map(|document| (None, document)).collect();
    for (file, document) in catalog::documents() {
        documents.push((Some(file), document));
    }
    let mut listings = Vec::new();
    for (file, document) in documents {
        listings.extend(document.rules.iter().map(|rule| Listing { file, document, rule }));
    }
    listings.sort_by_key(|listing| &listing.rule.id);
    listings
}

/// One rule a line: its id, then its summary.
pub fn list(own: &TeamRules) -> String {
    let listings = listings(own);
    let width = listings.iter().map(|listing| listing.rule.id.len()).max().unwrap_or(0);
    listings
        .iter()
        .map(|Listing { rule, .. }| format!("{:width$}  {}\n", rule.id, visible(&rule.summary)))
        .collect()
}

/// Everything about one rule, as plain text.
pub fn explain(id: &str, own: &TeamRules) -> Option<String> {
    let listing = listings(own).into_iter().find(|listing| listing.rule.id == id)?;
    let rule = listing.rule;
    let mut text = format!("{id}: {}\n\n{}\n\n", rule.summary, rule.explanation);
    for (name, fact) in facts(&listing) {
        text += &format!("{name}: {fact}\n");
    }
    if !rule.sources.is_empty() {
        text += "Sources:\n";
    }
    for source in &rule.sources {
        text += &format!("  {}\n", source.0);
    }
    Some(text.lines().map(|line| format!("{}\n", visible_line(line))).collect())
}

/// Every rule as Markdown: an index, and a page for each folder.
pub fn reference() -> Vec<Page> {
    let mut index = String::from(INTRODUCTION);
    let mut pages = Vec::new();
    let no_team = TeamRules::default();
    for (folder, title) in catalog::pages() {
        let mut listings = listings(&no_team);
        listings.retain(|listing| listing.file.and_then(|file| file.split('/').next()) == Some(folder));
        let path = format!("rules/{folder}.md");
        index += &format!("| [{title}]({path}) | {} |\n", listings.len());
        pages.push(Page { path, text: folder_page(title, listings) });
    }
    pages.push(Page { path: "rules.md".into(), text: index });
    pages
}

fn folder_page(title: &str, mut listings: Vec<Listing>) -> String {
    listings.sort_by_key(|listing| listing.file);
    let mut page = format!("# {title}\n\nPart of [the rules](../rules.md). This page is generated.\n");
    for listings in listings.chunk_by(|one, other| one.file == other.file) {
        let file = listings[0].file.unwrap_or_default();
        page += &format!("\n## [{file}](../../rules/{file})\n\n| rule | says |\n| --- | --- |\n");
        for Listing { rule, .. } in listings {
            page += &format!("| [`{0}`](#{0}) | {1} |\n", rule.id, rule.summary);
        }
        page.extend(listings.iter().map(entry));
    }
    page
}

fn entry(listing: &Listing) -> String {
    let rule = listing.rule;
    let mut text = format!("\n### {}\n\n{}. {}\n\n", rule.id, rule.summary, rule.explanation);
    for (name, fact) in facts(listing) {
        text += &format!("- **{name}:** {fact}\n");
    }
    text += "- **Sources:**\n";
    for source in &rule.sources {
        text += &format!("  - <{}>\n", source.0);
    }
    text
}

fn facts(Listing { file, document, rule }: &Listing) -> Vec<(&'static str, String)> {
    let quoted = |names: &[String]| names.iter().map(|name| format!("`{name}`")).join(", ");
    let mut facts = Vec::new();
    facts.push(("Types", quoted(&document.types)));
    facts.push(("Attributes", quoted(&rule.changes)));
    if file.is_none() {
        facts.push(("Severity", rule.severity.unwrap_or(Severity::Danger).to_string()));
    } else if !document.types.is_empty() {
        // Code gives the rules without types their effect.
        facts.push(("Effect", effect(rule)));
        facts.push(("In place of", quoted(&rule.instead_of)));
        facts.push(("Provider versions", provider_versions(rule)));
    }
    facts.push(("Evidence", labels::evidence(file.map_or(Evidence::Team, |_| rule.evidence)).into()));
    facts.extend(
        rule.remedy.iter().map(|remedy| ("Remedy", format!("{}. {}", remedy.0.title, remedy.0.text))),
    );
    facts.retain(|(_, fact)| !fact.is_empty());
    facts
}

fn effect(rule: &Rule) -> String {
    let mut parts = Vec::new();
    match rule.effect() {
        _ if rule.calms_a_destruction() => parts.push("a calm deletion or replacement (`none`)".to_string()),
        _ if rule.on == [Occasion::Destroy] => parts.push("`resource_destroyed`".to_string()),
        Effect::Replace => parts.push("forces replacement".into()),
        Effect::Harmless if rule.refused_by.is_some() => {}
        Effect::Disrupt => parts.push("`disrupted`".into()),
        effect => {
            parts.push(format!("{} (`{}`)", words::effect_note(effect, rule.evidence), effect.impact()))
        }
    }
    parts.extend(rule.harms.iter().map(|harm| format!("`{harm}`")));
    parts.extend(rule.severity.map(|severity| format!("as `{severity}`")));
    for (holds, words) in [
        (rule.effect() == Effect::SurgeRoll, "always by surge"),
        (rule.on.contains(&Occasion::Create), "on a creation"),
        (rule.refused_by.is_some(), "the apply fails"),
        (rule.irreversible, "cannot be undone"),
        (rule.is_perpetual(), "a permanent diff"),
        (rule.when.is_some(), "only for some values"),
    ] {
        if holds {
            parts.push(words.into());
        }
    }
    parts.join("; ")
}

fn provider_versions(rule: &Rule) -> String {
    let mut parts = Vec::new();
    if let Some(version) = rule.first_version_in_place() {
        let subject = rule.in_place_only.as_ref().map_or(String::new(), |path| format!("`{path}` is "));
        parts.push(format!("{subject}updated in place, not replaced, from {version}"));
    }
    for constraint in rule.unsent_in.iter() {
        parts.push(format!("never sent by {}", VersionRange::from_constraint(constraint)));
    }
    parts.join("; ")
}
