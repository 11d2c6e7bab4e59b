//! A resource that is deleted or replaced: what that costs, what refuses it, and the words for how and why.

use super::data_holders::{self, Tests};
use super::{PLAN_FORMAT, hidden};
use crate::diff::outermost;
use crate::engine::{ResourceChange, Rule, advice, identity};
use crate::plan::{Action, Order, Reason, Resource};
use crate::report::prose::{code, list};
use crate::report::{Evidence, Finding, Harm, Impact};

pub const FORCES_REPLACEMENT: &str = "forces replacement";

pub const GUARDS: &str = "https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/sql_database_instance.html.markdown";
const LIFECYCLE: &str = "https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle";

pub const RULES: &[&Rule] = &[&DESTROYED, &DATA_DESTROYED, &REFUSED, &NOT_EMPTY, &ABANDONED, &NAME_TAKEN];

/// These hold for every Google type that has the attribute.
const GOOGLE_REFUSES: Tests = Tests("deletion_policy=PREVENT deletion_protection=true");
const GOOGLE_ABANDONS: Tests = Tests("deletion_policy=ABANDON");
/// On these types the provider lifts the guard by itself if it is told to.
const FORCEABLE: &[&str] = &["aws_dsql_cluster", "aws_instance"];
const FORCED: Tests = Tests("force_destroy=true");

pub static DESTROYED: Rule = Rule {
    id: "resource-destroyed",
    summary: "A resource is deleted or replaced",
    explanation: "The existing object is deleted, with whatever it holds. No rule says what depends on it.",
    evidence: Evidence::Documented,
    sources: &[PLAN_FORMAT],
    remedy: advice(
        "Check that it can go",
        "If it was only renamed, add a `moved` block. If it must stay, undo the edit.",
    ),
};

static DATA_DESTROYED: Rule = Rule {
    id: "data-destroyed",
    summary: "A resource that holds data is deleted or replaced",
    explanation: "What it stores is destroyed with it, and a replacement does not inherit it.",
    evidence: Evidence::Source,
    sources: &[LIFECYCLE],
    remedy: advice(
        "Keep it, or copy the data first",
        "Undo the edit that forces a replacement, or add a `moved` block if only its address changed. \
         Otherwise create the new one beside it, copy the data, and delete this one in a later apply.",
    ),
};

static REFUSED: Rule = Rule {
    id: "deletion-refused",
    summary: "The apply fails at a resource that cannot be deleted as it is",
    explanation: "The deletion goes by the values in the state, so lifting a guard in the same plan does \
                  not help. Other changes of the plan may be applied before the failure.",
    evidence: Evidence::Source,
    sources: &[GUARDS],
    remedy: advice(
        "Decide whether it should go at all",
        "If not, undo the edit. If so, save what it holds, and lift the guard in an apply of its own first.",
    ),
};

static NOT_EMPTY: Rule = Rule {
    id: "deletion-refused-unless-empty",
    summary: "The apply fails at a resource that is not empty",
    explanation: "It is deleted only if it is empty, which the plan cannot tell. Allowing more in the same \
                  plan does not help.",
    evidence: Evidence::Likely,
    sources: &[
        "https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/storage_bucket.html.markdown",
    ],
    remedy: advice(
        "Look at what it holds",
        "Undo the edit, or move the contents elsewhere before you apply.",
    ),
};

static ABANDONED: Rule = Rule {
    id: "resource-abandoned",
    summary: "A resource leaves the state, but is not deleted",
    explanation: "Its `deletion_policy` is `ABANDON`, so it stays as it is, and so does its cost.",
    evidence: Evidence::Source,
    sources: &[GUARDS],
    remedy: advice("Give it a new owner", "Import it elsewhere, or delete it by hand once nothing uses it."),
};

static NAME_TAKEN: Rule = Rule {
    id: "replacement-name-taken",
    summary: "The apply fails because a replacement's name is still taken",
    explanation: "The old object still exists when the new one of the same name is created.",
    evidence: Evidence::Likely,
    sources: &[LIFECYCLE],
    remedy: advice("Give the new one another name", "Otherwise undo the edit that forces the replacement."),
};

/// What deleting or replacing one resource costs. A type's own hook may change any of it.
pub struct Loss {
    /// A rule of the type's own, in place of the general ones.
    pub rule: Option<&'static Rule>,
    pub harms: Vec<Harm>,
    /// The harms are built to be survived.
    pub is_mild: bool,
    /// Sentences for the finding.
    pub notes: Vec<String>,
    /// An attribute that the plan hides, and that could make the loss smaller.
    pub doubt: Option<&'static str>,
    /// An attribute that the plan hides, and that could make the loss greater.
    pub unclear: Option<&'static str>,
    /// The attribute because of which the deletion is refused.
    pub refused_by: Option<&'static str>,
}

impl Loss {
    /// The loss as the table of data holders and the guards of every Google type have it.
    pub fn of(resource: &Resource) -> Self {
        let mut loss = Self {
            rule: None,
            harms: Vec::new(),
            is_mild: false,
            notes: Vec::new(),
            doubt: None,
            unclear: None,
            refused_by: on_google(GOOGLE_REFUSES, resource).met(resource),
        };
        let Some(holder) = data_holders::of(resource) else { return loss };
        if !is_forced(resource) {
            loss.refused_by = holder.refused_if.met(resource).or(loss.refused_by);
        }
        if holder.is_serving {
            loss.harms.push(Harm::Downtime);
        }
        if let Some(attribute) = holder.no_data_lost_if.met(resource) {
            loss.note(format!("Given its `{attribute}`, no data is lost with it."));
            return loss;
        }
        loss.harms.push(Harm::DataLoss);
        loss.doubt = holder.no_data_lost_if.hidden(resource);
        if !holder.note.is_empty() {
            loss.note(holder.note);
        }
        if let Some(attribute) = holder.copy_kept_if.met(resource) {
            loss.note(format!("Given its `{attribute}`, a copy is kept, which you would have to restore."));
        }
        loss
    }

    /// Explains the loss by a rule of the type's own, with these harms and no others.
    pub fn set(&mut self, rule: &'static Rule, harms: &[Harm]) {
        self.rule = Some(rule);
        self.harms = harms.to_vec();
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub fn loses_data(&self) -> bool {
        self.harms.contains(&Harm::DataLoss)
    }
}

fn is_forced(resource: &Resource) -> bool {
    FORCEABLE.contains(&resource.address.kind()) && FORCED.met(resource).is_some()
}

fn on_google(tests: Tests, resource: &Resource) -> Tests {
    if resource.address.kind().starts_with("google_") { tests } else { Tests::default() }
}

/// Whether the provider only drops the resource from the state.
pub fn is_abandoned(resource: &Resource) -> bool {
    on_google(GOOGLE_ABANDONS, resource).met(resource).is_some()
}

/// Whether the findings of a type without rules rest on its values.
pub fn reads_values(resource: &Resource) -> bool {
    data_holders::of(resource).is_some() || is_abandoned(resource) || Loss::of(resource).refused_by.is_some()
}

/// The attributes that [`Loss::of`] and [`findings`] read.
pub fn context(resource: &Resource) -> Vec<String> {
    let of_holder = data_holders::of(resource).unwrap_or_default().attributes();
    of_holder.chain(GOOGLE_REFUSES.attributes()).chain(FORCED.attributes()).map(String::from).collect()
}

/// Everything that there is to say of a deletion or a replacement. A guard keeps the harms that it holds
/// back.
pub fn findings(change: &ResourceChange, loss: Loss) -> Vec<Finding> {
    let (resource, name) = (change.resource, change.display_name());
    if is_abandoned(resource) {
        let title = format!("{name} leaves the state, but is not deleted");
        let forcing = change.select(|leaf| leaf.forces);
        let mut findings = vec![ABANDONED.finding(Impact::None, title).on(&forcing, FORCES_REPLACEMENT)];
        if keeps_its_name(resource) {
            let title = format!("The apply likely fails, because {name} already exists");
            findings.push(NAME_TAKEN.failure(title));
        }
        return findings;
    }

    let holder = data_holders::of(resource).unwrap_or_default();
    let mut lost = loss_finding(change, &loss);
    let mut findings = Vec::new();
    if let Some(guard) = loss.refused_by {
        findings.push(REFUSED.failure(format!("The apply fails: `{guard}` keeps {name} from being deleted")));
    } else if let Some(setting) = holder.refused_unless_empty_if.met(resource) {
        let title = format!("The apply fails unless {name} is empty: `{setting}` is off");
        findings.push(NOT_EMPTY.failure(title));
    } else if let Some(guard) =
        holder.refused_if.hidden(resource).or(holder.refused_unless_empty_if.hidden(resource))
    {
        lost.say(format!("The plan does not show `{guard}`, which may make the apply fail instead."));
    }
    if let Some(attribute) = loss.unclear {
        findings.push(hidden::condition(&DATA_DESTROYED, &format!("{name} holds data"), attribute));
    }
    findings.push(lost);
    findings
}

fn loss_finding(change: &ResourceChange, loss: &Loss) -> Finding {
    let general = if loss.loses_data() { &DATA_DESTROYED } else { &DESTROYED };
    let mut finding = finding_by(loss.rule.unwrap_or(general), Impact::ResourceDestroyed, change);
    finding.harm(&loss.harms);
    finding.facts.is_mild = loss.is_mild;
    if loss.loses_data() {
        finding.title += ", and its data is lost";
    }
    // The table's facts were read in the source only for Google's types.
    if loss.rule.is_none() && loss.loses_data() && !change.resource.address.kind().starts_with("google_") {
        finding.evidence = Evidence::Likely;
    }
    for note in &loss.notes {
        finding.say(note);
    }
    if let Some(attribute) = loss.doubt {
        finding.doubt(&hidden::sentence(attribute));
    }
    finding
}

/// Whether a replacement asks for the very name that the old object has.
pub fn keeps_its_name(resource: &Resource) -> bool {
    let Some((key, name)) = identity::name(&resource.before) else { return false };
    resource.action == Action::Replace
        && resource.after.get(key) == Some(name)
        && identity::may_be_the_same(&resource.before, &resource.after)
}

/// The finding for a type that has no rule of its own about being destroyed.
pub fn finding(change: &ResourceChange) -> Finding {
    finding_by(&DESTROYED, Impact::ResourceDestroyed, change)
}

/// A finding that says how and why the resource is destroyed, and marks the lines that force it.
pub fn finding_by(rule: &Rule, impact: Impact, change: &ResourceChange) -> Finding {
    let mut finding = rule.finding(impact, format!("{} {}", change.display_name(), how(change.resource)));
    if let Some(reason) = why(change.resource) {
        finding.say(reason);
    }
    finding.on(&change.select(|leaf| leaf.forces), FORCES_REPLACEMENT)
}

/// The end of a sentence that starts with the resource's name.
pub fn how(resource: &Resource) -> &'static str {
    match resource.order {
        None => "is deleted",
        Some(Order::DestroyFirst) => "is deleted, then created again",
        Some(Order::CreateFirst) => "is deleted once its replacement exists",
    }
}

/// Why Terraform destroys the resource, as far as the plan says.
pub fn why(resource: &Resource) -> Option<String> {
    if resource.deposed.is_some() {
        return Some("It is left over from a create-first replacement that failed part way.".into());
    }
    let forcing = outermost(&resource.replace_paths);
    Some(match resource.reason {
        Some(Reason::Tainted) => "Terraform marked it as tainted; `terraform untaint` clears that.".into(),
        Some(Reason::Requested) => "The replacement was asked for with `-replace`.".into(),
        Some(Reason::Triggered) => "Something in its `replace_triggered_by` changes.".into(),
        Some(Reason::NotInConfiguration) => "It is no longer in the configuration.".into(),
        Some(Reason::KeyGone) => "Its `count` or `for_each` no longer includes it.".into(),
        None if forcing.is_empty() => return None,
        None => format!("The replacement is forced by {}.", list(forcing.into_iter().map(code))),
    })
}
