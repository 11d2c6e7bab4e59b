//! What a file of rules may say. The comments here are also the descriptions of its JSON Schema.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::access::{Access, AccessPattern};
use super::condition::Condition;
use super::effect::Effect;
use super::file_format;
use super::list::List;
use super::shared::{Remedy, Source};
use crate::plan::{Version, VersionRange};
use crate::report::{Evidence, Harm, Severity};

file_format! {
    /// What is known about some resource types. Every document that names a type holds for it.
    pub struct Document {
        /// Terraform's types. `*` stands for any text. Without types, code raises the document's rules.
        pub types: List,
        /// Types that a pattern in `types` should leave out.
        pub except: List,
        /// No document that matches these types only by a pattern holds for them.
        pub standalone: bool,
        /// It holds for a whole provider, and so says nothing particular of a type.
        pub general: bool,
        /// The default of its rules' `on`. That is otherwise `create` and `update`.
        pub on: Vec<Occasion>,
        /// Creating one merely adds something. Any other creation is not assessed.
        pub adds: bool,
        /// Attributes with which a creation does more than add: it grants, routes, filters or overwrites.
        pub adds_unless: Vec<Lines>,
        /// What it governs. If one apply creates both, nothing that exists is affected.
        pub child_of: Option<Parent>,
        /// Attributes that only the provider sets, and that turn "known after apply" beside an edit.
        pub computed: List,
        /// What identifies the elements of its lists, where no single field does. Only the diff reads this.
        pub keys: Vec<ListKey>,
        /// The unchanged attributes that named functions read, which a link must therefore carry.
        pub reads: List,
        /// Rules about other resources read these even when they do not change.
        pub read_when_unchanged: bool,
        /// The edits that touch nothing. An edit that is neither here nor behind a finding is not assessed.
        pub harmless: Vec<Lines>,
        /// The lines that only write a newer provider's default into the state. No rule is asked about them.
        pub new_defaults: Vec<Lines>,
        /// Deleting one loses data.
        pub data: Option<Data>,
        /// It was read in the provider's source which of these types hold data. Otherwise a loss is "likely".
        pub data_is_sourced: bool,
        /// With this `PATH=VALUE` in the state, a deletion only drops the resource from the state.
        pub abandoned_if: Option<String>,
        /// A deletion is refused if one of these holds.
        pub guards: Vec<Condition>,
        /// If one of these holds, a deletion is refused unless the resource is empty.
        pub guards_unless_empty: Vec<Condition>,
        /// What cannot be deleted while this refers to it: each is `PATH as TYPE`.
        pub holds: List,
        /// Two of them cannot have one name, so a replacement that comes first needs another.
        pub unique_name: bool,
        /// What else a deletion or a replacement does.
        pub destroyed: Vec<Addition>,
        /// Where it holds grants, rules for traffic or routes.
        pub access: Vec<Access>,
        /// Attributes by whose values other resources refer to it: its id, or `PATH as the range`.
        pub known_by: List,
        pub rules: Vec<Rule>,
        /// The words of the facts that code states about several of these rules.
        #[cfg_attr(feature = "bundle", schemars(with = "std::collections::BTreeMap<String, FactWords>"))]
        pub facts: IgnoredAny,
        /// Tests of these rules.
        pub cases: Vec<Cases>,
    }

    pub struct ListKey {
        /// The attributes that hold such a list, at any depth and inside documents too.
        pub lists: List,
        /// The fields of an element, as dotted paths. Those that are set make its name, such as `tcp/443`.
        pub by: List,
        /// The order of the elements means nothing.
        pub unordered: bool,
    }

    pub struct Parent {
        pub r#type as "type": String,
        /// The attribute that names it.
        pub by: List,
        /// Beside a new parent, creating the child merely adds something.
        pub adds: bool,
    }

    /// Some changed lines.
    pub struct Lines {
        /// Each attribute covers everything beneath it.
        pub changes: List,
        /// Only the lines of which this holds. To be harmless, it must surely hold.
        pub when: Option<Condition>,
    }

    pub struct Data {
        /// It also stops serving.
        pub serves: bool,
        /// No data is lost if one of these surely holds.
        pub spared_if: Vec<Condition>,
        /// A copy is kept if one of these surely holds.
        pub copied_if: Vec<Condition>,
        /// A sentence on what is lost.
        pub note: String,
    }

    /// Every rule that covers a changed line, and whose condition holds, gives a finding.
    pub struct Rule {
        /// It never changes once it is released, because policies name it.
        pub id: String,
        /// What happens, in a sentence without a full stop that is true wherever the rule holds.
        pub summary: String,
        /// The attributes that it is about. Each covers everything beneath it, and `*` covers all.
        /// Without any, it is about the resource as a whole.
        pub changes: List,
        /// A replacement counts as both `create` and `destroy`.
        pub on: Vec<Occasion>,
        pub when: Option<Condition>,
        /// In the folder `access`, the changes of access that it is about.
        pub access: Vec<AccessPattern>,
        /// The rules from which it takes the lines that it holds on. Of two that name each other, the earlier wins.
        pub instead_of: List,
        /// The default is `disrupt` for a rule with harms or a severity, and otherwise `harmless`.
        /// A deletion or a replacement is calm only if its rule says `harmless` outright.
        pub effect: Option<Effect>,
        pub harms: Vec<Harm>,
        /// A harm is `danger`, unless this says `caution` because it is built to be survived.
        pub severity: Option<Severity>,
        /// The apply fails. A `guard` keeps the harms that it holds back.
        pub refused_by: Option<Refuser>,
        /// The diff comes back after the apply.
        pub perpetual: bool,
        /// The diff comes back because the platform sets the value by itself.
        pub set_by_platform: bool,
        /// A reader of the verdict would not expect it, so the headline repeats it.
        pub surprising: bool,
        /// No later apply can take it back.
        pub irreversible: bool,
        /// On Google's clusters and pools, the first provider version that updates it in place instead of replacing the resource.
        pub in_place_from: Option<String>,
        /// The one attribute of which `in_place_from` is true, if it is not true of all.
        pub in_place_only: Option<String>,
        /// On the same, the provider versions that plan an update and send nothing, as version constraints.
        pub unsent_in: List,
        /// The finding's title: the first of these templates that can be filled.
        pub title: List,
        /// Why it happens, in whole sentences.
        pub explanation as "why": String,
        /// What it adds for some resources.
        pub also: Vec<Addition>,
        /// A named function that adds the facts and snippets which no condition can give.
        pub details: Option<String>,
        /// The words of the facts that code states about it, by the names of their types.
        #[cfg_attr(feature = "bundle", schemars(with = "std::collections::BTreeMap<String, FactWords>"))]
        pub facts: IgnoredAny,
        pub evidence: Evidence,
        pub sources: Vec<Source>,
        pub remedy: Option<Remedy>,
    }

    /// What is added to a finding where a condition holds.
    pub struct Addition {
        pub when: Option<Condition>,
        pub harms: Vec<Harm>,
        pub severity: Option<Severity>,
        /// The finding has at least this effect's impact.
        pub effect: Option<Effect>,
        /// A sentence: the first of these templates that can be filled.
        pub say: List,
        /// The same for a sentence that makes the finding "likely".
        pub doubt: List,
        /// The title of a remedy that puts the rule's attributes under `ignore_changes`.
        pub ignore: Option<String>,
        pub upgrade: Option<Upgrade>,
    }

    /// A remedy that asks for a newer provider.
    pub struct Upgrade {
        /// The first fixed version of each major version, in order.
        pub to: List,
        pub why: String,
    }

    pub struct Cases {
        /// A type, and the steps that every case starts from.
        pub given: String,
        /// Each is `STEPS => OUTCOME | RULES`.
        pub expect: Vec<String>,
    }
}

/// The templates of a fact's words. `build/facts.rs` reads them, so this only describes them to editors.
#[cfg(feature = "bundle")]
#[derive(schemars::JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "it is only a schema")]
struct FactWords {
    title: Option<List>,
    /// Follows the title as it is.
    title_end: Option<List>,
    /// A sentence before the rule's `why`.
    lead: Option<List>,
    /// A sentence after it.
    say: Option<List>,
    /// The same for a sentence that makes the finding "likely".
    doubt: Option<List>,
    /// What is written on the changed lines.
    note: Option<List>,
    /// A `title`, a `text` and perhaps a `first`. It comes before the rule's own remedy.
    remedy: Option<std::collections::BTreeMap<String, List>>,
    /// A sentence that ends the first remedy.
    advice: Option<List>,
    /// Text that code puts elsewhere, such as into another fact.
    phrase: Option<List>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "bundle", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Create,
    Update,
    Destroy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "bundle", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Refuser {
    /// It stops before it sends the call.
    Provider,
    /// The call is sent, and fails.
    Service,
    /// A setting that can be lifted.
    Guard,
}

impl Rule {
    pub fn effect(&self) -> Effect {
        let disrupts = !self.harms.is_empty() || self.severity > Some(Severity::Unassessed);
        match (self.effect, self.severity) {
            (Some(effect), _) => effect,
            _ if disrupts => Effect::Disrupt,
            (_, Some(Severity::Unassessed)) => Effect::NotAssessed,
            _ => Effect::Harmless,
        }
    }

    /// Whether it says that a deletion or a replacement does no harm.
    pub fn calms_a_destruction(&self) -> bool {
        self.on == [Occasion::Destroy] && self.effect == Some(Effect::Harmless)
    }

    pub fn first_version_in_place(&self) -> Option<Version> {
        Some(VersionRange::from_constraint(self.in_place_from.as_ref()?).from)
    }

    pub fn source_addresses(&self) -> Vec<String> {
        self.sources.iter().map(|source| source.0.clone()).collect()
    }

    pub fn is_perpetual(&self) -> bool {
        self.perpetual || self.set_by_platform
    }

    /// Every condition that it has.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.when.iter().chain(self.also.iter().flat_map(|addition| &addition.when))
    }
}
