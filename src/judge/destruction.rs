//! A resource that is deleted or replaced: what that costs, what refuses it, and how and why it comes about.

use super::{Answer, Finding, Match, ResourceChange, Scope, facts, hidden, identity, words};
use crate::catalog::{
    self, Addition, Condition, Data, Fact, Named, Occasion, Rule, Words, WordsPart as Part,
};
use crate::diff::outermost;
use crate::plan::{Action, Order, Reason, Resource, Text};
use crate::prose::{code, list};
use crate::report::{Evidence, Harm, Impact, Severity};

pub use facts::ForcesReplacement;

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
    /// What else the finding says.
    pub facts: Vec<Words>,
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
            Some(attribute) => return self.state(facts::DataSpared { attribute }),
            None => {}
        }
        self.harms.push(Harm::DataLoss);
        self.doubt = spared.hidden;
        if !data.note.is_empty() {
            self.state(Words::of(Part::Say, &data.note));
        }
        if let Some(attribute) = met(scope, &data.copied_if).by {
            self.state(facts::DataCopied { attribute });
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
        let sentence = words::first_filled(scope, &addition.say, &forcing, &[], Evidence::Documented);
        self.state(sentence.map(|sentence| Words::of(Part::Say, sentence)));
    }

    pub fn state(&mut self, fact: impl Fact) {
        self.facts.push(fact.words());
    }

    pub fn loses_data(&self) -> bool {
        self.harms.contains(&Harm::DataLoss)
    }
}

/// Whether the provider only drops the resource from the state.
pub fn is_abandoned(resource: &Resource) -> bool {
    let documents = catalog::of_type(resource.address.kind()).documents.iter();
    let mut tests = documents.filter_map(|document| document.abandoned_if.as_ref()?.split_once('='));
    tests.any(|(path, value)| resource.before.text(path) == Some(value))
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
    let (scope, name) = (Scope::of(change), &change.display_name());
    if is_abandoned(change.resource) {
        let abandoned = ABANDONED.finding(Impact::None, facts::Abandoned { name });
        let mut findings = vec![abandoned.on(&change.forcing_lines(), ForcesReplacement)];
        findings.extend(name_taken(change));
        return findings;
    }

    let mut lost = loss_finding(change, &loss);
    let mut findings = Vec::new();
    let unless_empty = met(&scope, change.rules.all(|document| &document.guards_unless_empty));
    if let Some(guard) = loss.refused_by {
        findings.push(REFUSED.failure(facts::Guarded { guard, name }));
    } else if let Some(setting) = unless_empty.by {
        findings.push(NOT_EMPTY.failure(facts::GuardedUnlessEmpty { name, setting }));
    } else if let Some(guard) = met(&scope, change.rules.all(|it| &it.guards)).hidden.or(unless_empty.hidden)
    {
        lost.add(facts::HiddenGuard { guard: &guard });
    }
    if let Some(attribute) = &loss.unclear {
        findings.push(hidden::condition(&DATA_DESTROYED, &facts::ClaimOfData { name }.phrase(), attribute));
    }
    findings.push(lost);
    findings
}

pub fn name_taken(change: &ResourceChange) -> Option<Finding> {
    keeps_its_name(change.resource)
        .then(|| NAME_TAKEN.failure(facts::NameTaken { name: &change.display_name() }))
}

/// Whether the finding says no more than that the resource is destroyed.
pub fn is_general(finding: &Finding) -> bool {
    finding.rule.id == DESTROYED.id
}

fn loss_finding(change: &ResourceChange, loss: &Loss) -> Finding {
    let general: &'static Rule = if loss.loses_data() { &DATA_DESTROYED } else { &DESTROYED };
    let rule = loss.rule.unwrap_or(general);
    let is_calm = rule.calms_a_destruction() && loss.harms.is_empty();
    let mut finding =
        finding_by(rule, if is_calm { Impact::None } else { Impact::ResourceDestroyed }, change);
    if is_calm {
        finding.add(words::title(&Scope::of(change), &rule.title, &[], &[], rule.evidence));
    }
    finding.harm(&loss.harms);
    finding.is_mild = loss.is_mild;
    if loss.loses_data() {
        finding.add(facts::DataLost);
    }
    let is_sourced = change.rules.documents.iter().any(|document| document.data_is_sourced);
    if loss.rule.is_none() && loss.loses_data() && !is_sourced {
        finding.evidence = Evidence::Likely;
    }
    for fact in &loss.facts {
        finding.add(fact.clone());
    }
    if let Some(attribute) = &loss.doubt {
        hidden::doubt(&mut finding, attribute);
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
pub fn finding_by(rule: &'static Rule, impact: Impact, change: &ResourceChange) -> Finding {
    let fact = facts::Destroyed { name: &change.display_name(), how: &how(change.resource) };
    let mut finding = rule.finding(impact, fact);
    finding.add(why(change.resource));
    finding.on(&change.forcing_lines(), ForcesReplacement)
}

/// The end of a sentence that starts with the resource's name.
pub fn how(resource: &Resource) -> String {
    match resource.order {
        None => facts::Deleted.phrase(),
        Some(Order::DestroyFirst) => facts::DeletedFirst.phrase(),
        Some(Order::CreateFirst) => facts::DeletedLast.phrase(),
    }
}

/// Why Terraform destroys the resource, as far as the plan says.
pub fn why(resource: &Resource) -> Option<Words> {
    if resource.deposed.is_some() {
        return Some(facts::Deposed.words());
    }
    let forcing = outermost(&resource.replace_paths);
    Some(match resource.reason {
        Some(Reason::Tainted) => facts::Tainted.words(),
        Some(Reason::Requested) => facts::ReplacementRequested.words(),
        Some(Reason::Triggered) => facts::ReplacementTriggered.words(),
        Some(Reason::NotInConfiguration) => facts::NotInConfiguration.words(),
        Some(Reason::KeyGone) => facts::KeyGone.words(),
        None if forcing.is_empty() => return None,
        None => facts::ForcedBy { attributes: &list(forcing.into_iter().map(code)) }.words(),
    })
}
