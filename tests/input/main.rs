//! Reading plans, masking their secrets and comparing their values.

#[path = "../support/mod.rs"]
mod support;

mod corpus;
mod diff;
mod field_reports;
mod json;
mod limits;
mod logs;
mod make;
mod properties;
mod refusals;
mod text;
mod view;
