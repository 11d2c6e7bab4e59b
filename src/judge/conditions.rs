//! Answers a rule's condition. Only this file and `subject.rs` decide what a hidden value means.

use super::subject::Subject;
use super::{Answer, Function, Scope};
use crate::catalog::{Condition, IfHidden};
use crate::diff::Leaf;
use crate::plan::VersionRange;

/// A changed line, or `None` where a rule is about the resource as a whole.
type Line<'a> = Option<&'a Leaf<'a>>;

impl Scope<'_> {
    /// The answer for each line. What is about the whole resource is worked out once.
    pub fn answers(&self, condition: Option<&Condition>, lines: &[&Leaf]) -> Vec<Answer> {
        let lines: Vec<Line> = lines.iter().copied().map(Some).collect();
        match condition {
            Some(condition) => self.of_lines(condition, &lines),
            None => vec![Answer::Yes; lines.len()],
        }
    }

    /// The strongest answer for any of the lines or, if there are none, for the resource.
    pub fn answer(&self, condition: Option<&Condition>, lines: &[&Leaf]) -> Answer {
        let answers = match condition {
            Some(condition) if lines.is_empty() => self.of_lines(condition, &[None]),
            _ => self.answers(condition, lines),
        };
        answers.into_iter().max().unwrap_or(Answer::Yes)
    }

    fn of_lines(&self, condition: &Condition, lines: &[Line]) -> Vec<Answer> {
        let function = condition.check.as_deref().and_then(|name| self.change.function(name));
        let mut answers: Vec<Answer> =
            lines.iter().map(|&line| self.of_line(condition, function, line)).collect();
        if answers.iter().all(|answer| *answer == Answer::No) {
            return answers;
        }
        narrow(&mut answers, std::iter::repeat(self.of_resource(condition, function)));
        for inner in &condition.all {
            narrow(&mut answers, self.of_lines(inner, lines).into_iter());
        }
        if !condition.any.is_empty() {
            narrow(&mut answers, self.of_any(&condition.any, lines).into_iter());
        }
        if let Some(inner) = &condition.not {
            narrow(&mut answers, self.of_lines(inner, lines).into_iter().map(Answer::negated));
        }
        if let Some(inner) = &condition.every {
            narrow(&mut answers, self.of_lines(inner, lines).into_iter().min().into_iter().cycle());
        }
        answers.into_iter().map(|answer| settled(answer, condition.if_hidden)).collect()
    }

    fn of_any(&self, conditions: &[Condition], lines: &[Line]) -> Vec<Answer> {
        let mut best = vec![Answer::No; lines.len()];
        for condition in conditions {
            best = best.into_iter().zip(self.of_lines(condition, lines)).map(|(a, b)| a.or(b)).collect();
        }
        best
    }

    fn of_line(&self, condition: &Condition, function: Option<Function>, line: Line) -> Answer {
        let Some(leaf) = line else { return (!matches!(function, Some(Function::Line(_)))).into() };
        let Condition { under, key, inside, whole_element, forces, .. } = condition;
        let fits = (under.is_empty() || self.is_under_any(&leaf.path, under))
            && (key.is_empty() || key.matches(leaf.path.last_key()))
            && (inside.is_empty() || leaf.path.keys().any(|key| inside.matches(key)))
            && whole_element.is_none_or(|wanted| wanted == leaf.whole_element_at.is_some())
            && forces.is_none_or(|wanted| wanted == leaf.forces);
        match function {
            _ if !fits => Answer::No,
            Some(Function::Line(test)) if !test(self, leaf) => Answer::No,
            _ if condition.of.is_empty() => {
                Subject::of_line(self, leaf, condition).meets(condition, function)
            }
            _ => Answer::Yes,
        }
    }

    fn of_resource(&self, condition: &Condition, function: Option<Function>) -> Answer {
        let may_be_provider =
            |constraint: &String| self.resource.provider.overlaps(VersionRange::from_constraint(constraint));
        let has_action = condition.action.is_empty() || condition.action.contains(&self.resource.action);
        if !has_action || !condition.provider.iter().all(may_be_provider) {
            return Answer::No;
        }
        let mut answer = Answer::Yes;
        if !condition.of.is_empty() {
            answer = Subject::of_attribute(self, self.spelling(&condition.of)).meets(condition, function);
        }
        match function {
            Some(Function::Whole(test)) if answer != Answer::No => answer.and(test(self)),
            _ => answer,
        }
    }
}

fn narrow(answers: &mut [Answer], others: impl Iterator<Item = Answer>) {
    for (answer, other) in answers.iter_mut().zip(others) {
        if other < *answer {
            *answer = other;
        }
    }
}

fn settled(answer: Answer, if_hidden: Option<IfHidden>) -> Answer {
    match (answer, if_hidden) {
        (Answer::Unclear(_) | Answer::Likely(_), Some(IfHidden::Holds)) => Answer::Yes,
        (Answer::Unclear(_) | Answer::Likely(_), Some(IfHidden::Ignore)) => Answer::No,
        (Answer::Unclear(attribute), Some(IfHidden::Likely)) => Answer::Likely(attribute),
        (answer, _) => answer,
    }
}
