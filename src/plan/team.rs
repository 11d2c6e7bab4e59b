//! What a team's own rule found. It stays with its resource, so that a link or a saved report needs no rules.

use serde::{Deserialize, Serialize};

use crate::fields::keyed;
use crate::report::Harm;

/// Links and saved reports store it, so no field is ever renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TeamFinding {
    pub rule: String,
    pub summary: String,
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub why: String,
    /// The paths of the changed lines behind it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    pub weight: Weight,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub harms: Vec<Harm>,
    /// A title and a text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<(String, String)>,
    /// The remedy's command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    /// It came from a link, so these are the words of whoever made that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_quoted: bool,
}

keyed!(
    TeamFinding,
    Ignored,
    rule,
    summary,
    title,
    why,
    paths,
    weight,
    harms,
    remedy,
    run,
    sources,
    is_quoted
);

/// There is no calm weight, so not even a forged finding can be calm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    #[default]
    Danger,
    Caution,
    /// The plan hides a value that decides whether the rule holds.
    Unclear,
}

impl TeamFinding {
    /// Anyone can forge a link, so it carries nothing to run or to click on.
    pub fn quote(&mut self) {
        self.is_quoted = true;
        self.run = None;
        self.sources.clear();
    }

    /// Its texts that can hold a value of the plan.
    pub fn texts_from_the_plan(&mut self) -> impl Iterator<Item = &mut String> {
        self.paths.iter_mut().chain([&mut self.title])
    }
}
