//! What else a reviewer must know of one resource, besides its effect and its diff.

use super::applied;
use crate::plan::Reason;
use crate::prose::{code, list};
use crate::results::ResourceResult;

pub struct Remark<'a> {
    /// "Moved from".
    pub label: &'static str,
    /// Prose. It may be empty.
    pub text: String,
    /// The user's or the provider's own words, to follow the prose.
    pub quoted: Option<&'a str>,
}

pub fn remarks(resource: &ResourceResult) -> Vec<Remark<'_>> {
    let mut remarks = Vec::new();
    if let Some(old) = &resource.moved_from {
        remarks.push(Remark { label: "Moved from", text: String::new(), quoted: Some(old) });
    }
    if let Some(key) = &resource.deposed {
        remarks.push(Remark { label: "Deposed object", text: String::new(), quoted: Some(key) });
    }
    if let Some(reason) = resource.reason.and_then(unedited_replacement) {
        remarks.push(Remark { label: "Cause", text: reason.into(), quoted: None });
    }
    if !resource.cause_chain.is_empty() {
        remarks.push(Remark { label: "Cause", text: cause(resource), quoted: None });
    }
    if !resource.affects.is_empty() {
        remarks.push(Remark {
            label: "Affects",
            text: list(resource.affects.iter().map(code)),
            quoted: None,
        });
    }
    if let Some(reason) = &resource.accepted {
        remarks.push(Remark { label: "Accepted", text: String::new(), quoted: Some(reason) });
    }
    if let Some(text) = applied(resource) {
        let error = resource.applied.as_ref().and_then(|applied| applied.error.as_deref());
        let text = if error.is_some() { text + ":" } else { text };
        remarks.push(Remark { label: "Apply", text, quoted: error });
    }
    remarks
}

/// Why a resource is replaced though no line of its diff says so.
fn unedited_replacement(reason: Reason) -> Option<&'static str> {
    match reason {
        Reason::Tainted => Some("it is marked as tainted"),
        Reason::Requested => Some("`-replace` names it"),
        Reason::Triggered => Some("its `replace_triggered_by`"),
        Reason::NotInConfiguration | Reason::KeyGone => None,
    }
}

/// "`random_id.name` (`keepers`) → this". The chain ends with the resource itself.
fn cause(resource: &ResourceResult) -> String {
    let mut text = String::new();
    for link in &resource.cause_chain[..resource.cause_chain.len() - 1] {
        text += &code(&link.address);
        if !link.attributes.is_empty() {
            text += &format!(" ({})", list(link.attributes.iter().map(code)));
        }
        text += " → ";
    }
    text + "this"
}
