//! A resource that is deleted or replaced: what that costs, what refuses it, and the words for how and why.

use super::{Answer, Match, ResourceChange, Scope, hidden, identity, words};
use crate::catalog::{Addition, Condition, Data, Named, Occasion, Rule};
use crate::diff::outermost;
use crate::plan::{Action, Order, Reason, Resource, Text};
use crate::report::prose::{code, list};
use crate::report::{Evidence, Finding, Harm, Impact, Severity};

pub const FORCES_REPLACEMENT: &str = "forces replacement";

static DESTROYED: Named = Named::new("resource-destroyed");
static DATA_DESTROYED: Named = Named::new("data-destroyed");
static REFUSED: Named = Named::new("deletion-refused");
static NOT_EMPTY: Named = Named::new("deletion-refused-unless-empty");
static ABANDONED: Named = Named::new("resource-abandoned");
static NAME_TAKEN: Named = Named::new("replacement-name-taken");

/// What deleting or replacing one resource costs.
#[derive(Default)]
pub struct Loss {
    /// A rule of the type's own, in place of the general ones.
    pub rule: Option<&'static Rule>,
    pub harms: Vec<Harm>,
    /// The harms are built to be survived.
    pub is_mild: bool,
    /// Sentences for the finding.
    pub notes: Vec<String>,
    /// An attribute that the plan hides, and that could make the loss smaller.
    pub doubt: Option<Text>,
    /// An attribute that the plan hides, and that could make the loss greater.
    pub unclear: Option<Text>,
    /// The attribute because of which the deletion is refused.
    pub refused_by: Option<&'static str>,
}

/// What a list of conditions, of which one suffices, says of a resource.
#[derive(Default)]
struct Met {
    /// The first attribute of the first condition that surely holds. It is empty if that names none.
    by: Option<&'static str>,
    hidden: Option<Text>,
}

fn met(scope: &Scope, conditions: impl IntoIterator<Item = &'static Condition>) -> Met {
    let mut met = Met::default();
    for condition in conditions {
        match scope.answer(Some(condition), &[]) {
            Answer::Yes => met.by = met.by.or(Some(condition.attributes().next().unwrap_or_default())),
            Answer::Likely(attribute) | Answer::Unclear(attribute) => {
                met.hidden = met.hidden.or(Some(attribute))
            }
            Answer::No => {}
        }
    }
    met
}

impl Loss {
    /// The loss as the catalogue has it.
    pub fn of(change: &ResourceChange) -> Self {
        let scope = Scope::of(change);
        let mut loss =
            Self { refused_by: met(&scope, change.rules.all(|it| &it.guards)).by, ..Self::default() };
        if let Some(data) = change.rules.data() {
            loss.add_data(&scope, data);
        }
        // Calm is a claim, so it must surely hold.
        let holds = |found: &Match| {
            if found.rule.calms_a_destruction() { found.answer == Answer::Yes } else { found.answer.holds() }
        };
        let own = scope.matches(Occasion::Destroy, &[]).into_iter().find(holds);
        if let Some(found) = own {
            loss.rule = Some(found.rule);
            loss.harms.extend(&found.rule.harms);
            loss.is_mild = found.rule.severity == Some(Severity::Caution);
            for addition in &found.rule.also {
                loss.add(&scope, addition);
            }
        }
        for addition in change.rules.all(|document| &document.destroyed) {
            loss.add(&scope, addition);
        }
        loss
    }

    fn add_data(&mut self, scope: &Scope, data: &'static Data) {
        if data.serves {
            self.harms.push(Harm::Downtime);
        }
        let spared = met(scope, &data.spared_if);
        match spared.by {
            Some("") => return,
            Some(attribute) => {
                return self.note(format!("Given its `{attribute}`, no data is lost with it."));
            }
            None => {}
        }
        self.harms.push(Harm::DataLoss);
        self.doubt = spared.hidden;
        if !data.note.is_empty() {
            self.note(&data.note);
        }
        if let Some(attribute) = met(scope, &data.copied_if).by {
            self.note(format!("Given its `{attribute}`, a copy is kept, which you would have to restore."));
        }
    }

    fn add(&mut self, scope: &Scope, addition: &Addition) {
        // A replacement's lines are those that force it.
        let forcing = scope.change.pick(&scope.change.forcing_lines());
        match scope.answer(addition.when.as_ref(), &forcing) {
            Answer::Yes | Answer::Likely(_) => {}
            Answer::Unclear(attribute) if !addition.harms.is_empty() => {
                self.unclear = Some(attribute);
                return;
            }
            Answer::Unclear(_) | Answer::No => return,
        }
        self.harms.extend(&addition.harms);
        if let Some(severity) = addition.severity {
            self.is_mild = severity == Severity::Caution;
        }
        self.notes.extend(words::first_filled(scope, &addition.say, &forcing, &[], Evidence::Documented));
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    pub fn loses_data(&self) -> bool {
        self.harms.contains(&Harm::DataLoss)
    }
}

/// Whether the provider only drops the resource from the state. Every Google type may say so.
pub fn is_abandoned(resource: &Resource) -> bool {
    resource.address.kind().starts_with("google_")
        && resource.before.text("deletion_policy") == Some("ABANDON")
}

/// Whether the apply is meant to delete the real object.
pub fn is_deleted(resource: &Resource) -> bool {
    resource.is_destroyed() && !is_abandoned(resource)
}

/// Whether the findings of a type without rules rest on its values.
pub fn reads_values(change: &ResourceChange) -> bool {
    let is_guarded = || met(&Scope::of(change), change.rules.all(|document| &document.guards)).by.is_some();
    change.rules.data().is_some() || is_abandoned(change.resource) || is_guarded()
}

/// Everything that there is to say of a deletion or a replacement. A guard keeps the harms that it holds
/// back.
pub fn findings(change: &ResourceChange, loss: Loss) -> Vec<Finding> {
    let (scope, name) = (Scope::of(change), change.display_name());
    if is_abandoned(change.resource) {
        let title = format!("{name} leaves the state, but is not deleted");
        let forcing = change.forcing_lines();
        let mut findings = vec![ABANDONED.finding(Impact::None, title).on(&forcing, FORCES_REPLACEMENT)];
        findings.extend(name_taken(change));
        return findings;
    }

    let mut lost = loss_finding(change, &loss);
    let mut findings = Vec::new();
    let unless_empty = met(&scope, change.rules.all(|document| &document.guards_unless_empty));
    if let Some(guard) = loss.refused_by {
        findings.push(REFUSED.failure(format!("The apply fails: `{guard}` keeps {name} from being deleted")));
    } else if let Some(setting) = unless_empty.by {
        findings
            .push(NOT_EMPTY.failure(format!("The apply fails unless {name} is empty: `{setting}` is off")));
    } else if let Some(guard) = met(&scope, change.rules.all(|it| &it.guards)).hidden.or(unless_empty.hidden)
    {
        lost.say(format!("The plan does not show `{guard}`, which may make the apply fail instead."));
    }
    if let Some(attribute) = &loss.unclear {
        findings.push(hidden::condition(&DATA_DESTROYED, &format!("{name} holds data"), attribute));
    }
    findings.push(lost);
    findings
}

pub fn name_taken(change: &ResourceChange) -> Option<Finding> {
    let title = || format!("The apply likely fails, because {} already exists", change.display_name());
    keeps_its_name(change.resource).then(|| NAME_TAKEN.failure(title()))
}

/// Whether the finding says no more than that the resource is destroyed.
pub fn is_general(finding: &Finding) -> bool {
    finding.rule == DESTROYED.id
}

fn loss_finding(change: &ResourceChange, loss: &Loss) -> Finding {
    let general: &Rule = if loss.loses_data() { &DATA_DESTROYED } else { &DESTROYED };
    let rule = loss.rule.unwrap_or(general);
    let is_calm = rule.calms_a_destruction() && loss.harms.is_empty();
    let mut finding =
        finding_by(rule, if is_calm { Impact::None } else { Impact::ResourceDestroyed }, change);
    if is_calm
        && let Some(title) = words::first_filled(&Scope::of(change), &rule.title, &[], &[], rule.evidence)
    {
        finding.title = title;
    }
    finding.harm(&loss.harms);
    finding.facts.is_mild = loss.is_mild;
    if loss.loses_data() {
        finding.title += ", and its data is lost";
    }
    // Which types hold data was read in the source only for Google's.
    if loss.rule.is_none() && loss.loses_data() && !change.resource.address.kind().starts_with("google_") {
        finding.evidence = Evidence::Likely;
    }
    for note in &loss.notes {
        finding.say(note);
    }
    if let Some(attribute) = &loss.doubt {
        finding.doubt(&hidden::sentence(attribute));
    }
    finding
}

/// Whether the new object asks for the very name that the old one has.
pub fn keeps_its_name(resource: &Resource) -> bool {
    let Some((key, name)) = identity::name(&resource.before) else { return false };
    (resource.action == Action::Replace || resource.forgets_old)
        && resource.after.get(key) == Some(name)
        && identity::may_be_the_same(&resource.before, &resource.after)
}

/// A finding that says how and why the resource is destroyed, and marks the lines that force it.
pub fn finding_by(rule: &Rule, impact: Impact, change: &ResourceChange) -> Finding {
    let mut finding = rule.finding(impact, format!("{} {}", change.display_name(), how(change.resource)));
    if let Some(reason) = why(change.resource) {
        finding.say(reason);
    }
    finding.on(&change.forcing_lines(), FORCES_REPLACEMENT)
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
