//! The way from an edit to its effect on the selected resource.

use serde::{Deserialize, Serialize};

use super::short_name;
use crate::prose::{code, list};
use crate::report::{Action, Order};
use crate::results::ResourceResult;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chain {
    pub title: String,
    pub links: Vec<ChainLink>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChainLink {
    pub text: String,
    pub note: String,
    /// Set if the link is another resource, which the reader can go to.
    pub address: Option<String>,
}

fn link(text: String, note: &str) -> ChainLink {
    ChainLink { text, note: note.into(), address: None }
}

impl Chain {
    /// `None` where the resource's own lines say it all. `others` are the resources of its plan.
    pub(crate) fn of(resource: &ResourceResult, others: &[ResourceResult]) -> Option<Self> {
        let (own, causes) = resource.cause_chain.split_last()?;
        let mut links = Vec::new();
        for cause in causes {
            let attributes = list(cause.attributes.iter().map(code));
            let other = others.iter().find(|other| other.address == cause.address);
            let mut note = other.map_or("changes", |other| outcome(other.action)).to_owned();
            if !attributes.is_empty() && links.is_empty() {
                links.push(link(format!("A change to {attributes}"), "is the first cause"));
            } else if !attributes.is_empty() {
                note += &format!(" because of {attributes}");
            }
            let name = other.map_or(&cause.address, |other| &other.local_address);
            links.push(ChainLink { text: code(name), note, address: Some(cause.address.clone()) });
        }
        if !own.attributes.is_empty() {
            let attributes = list(own.attributes.iter().map(code));
            let note = if resource.action == Action::Update { "" } else { "which cannot change in place" };
            links.push(link(format!("That changes {attributes}"), note));
        }
        let order = match resource.order {
            Some(Order::CreateFirst) => "The new one comes first, then the old one goes",
            Some(Order::DestroyFirst) => "The old one goes before the new one comes",
            None => "",
        };
        let outcome = outcome(resource.action);
        links.push(link(format!("So it {outcome}"), order));
        Some(Self { title: format!("Why {} {outcome}", code(short_name(resource))), links })
    }
}

fn outcome(action: Action) -> &'static str {
    match action {
        Action::Replace => "is replaced",
        Action::Delete => "is deleted",
        Action::NoOp => "is affected",
        _ => "changes",
    }
}
