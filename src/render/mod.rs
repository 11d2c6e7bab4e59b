//! Writes a report as text for people. Whatever comes from a plan stays text in each form.

pub mod html;
pub mod markdown;
pub mod rules;
pub mod terminal;
