use crate::decode::NotUnicode;
use crate::fields::Fault;
use crate::pack::PackError;

/// Why an input could not be read. The message says what the input is and how to make the right
/// one, and never quotes it: it may hold secrets.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub(super) String);

const MAKE_PLAN: &str = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`.";

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("This input is empty. {MAKE_PLAN}")]
    Empty,
    #[error(
        "This input is over the limit of 512 MiB a plan, which keeps a report within the memory of a browser."
    )]
    TooLarge,
    #[error("A value in this plan is nested deeper than the limit of 128 levels.")]
    TooDeep,
    #[error("This is a binary plan. Convert it with `terraform show -json tfplan > plan.json`.")]
    BinaryPlan,
    #[error("This is binary data, or UTF-16 without a byte order mark. Save it as UTF-8.")]
    Binary,
    #[error("This compressed file, archive or binary plan is cut off or damaged. Download it again.")]
    DamagedArchive,
    #[error(
        "This is a link, is encrypted, or is compressed by another method than gzip's and zip's. Unpack it first."
    )]
    OtherPacking,
    #[error("This input is over the limit of 512 MiB once inflated. Unpack it, and give its files.")]
    InflatesTooFar,
    #[error("This is packed deeper than the limit of 4 layers. Unpack it first.")]
    PackedTooDeep,
    #[error("This archive holds no plan. Write one with `terraform show -json tfplan > plan.json`.")]
    EmptyArchive,
    #[error(
        "A `Plan:` line in this log counts changes that none of its plans lists, so a plan is missing. Give the \
         whole log, or use JSON. {MAKE_PLAN}"
    )]
    UnmatchedTotals,
    #[error("{NotUnicode}")]
    Encoding,
    #[error(
        "A string in this JSON has a `\\u` escape for half a character. Make it again with \
         `terraform show -json tfplan > plan.json`."
    )]
    Escape,
    #[error("This is a Terraform state file, not a plan. {MAKE_PLAN}")]
    State,
    #[error("This is state, not a plan: `terraform show -json` was run without a plan file. {MAKE_PLAN}")]
    ShownState,
    #[error(
        "This is the event stream of `terraform plan -json`, which holds no attribute values. {MAKE_PLAN}"
    )]
    Stream,
    #[error(
        "This is an encrypted OpenTofu plan or state. Convert a plan with `tofu show -json tfplan > plan.json`."
    )]
    Encrypted,
    #[error(
        "This is a pointer to a plan in HCP Terraform, not the plan. Fetch it with \
         `terraform show -json tfplan > plan.json`."
    )]
    RemotePlan,
    #[error(
        "This plan's JSON format is version 2 or later, and this nodequake reads 0.1 to 1.x. Upgrade nodequake."
    )]
    NewerFormat,
    #[error(
        "This JSON is cut off before its end, so changes may be missing. Make it again with \
         `terraform show -json tfplan > plan.json`."
    )]
    Cut,
    #[error(
        "This is not valid JSON: it breaks at line {line}, column {column}. A cut, wrapped lines, curly quotes \
         or log output mixed in can cause that. Make it again with `terraform show -json tfplan > plan.json`."
    )]
    Syntax { line: usize, column: usize },
    #[error("This JSON is not shaped like a plan at line {line}, column {column}. {MAKE_PLAN}")]
    Shape { line: usize, column: usize },
    #[error("A change in this JSON has no address. {MAKE_PLAN}")]
    NoAddress,
    #[error("This is JSON, but not a Terraform plan. {MAKE_PLAN}")]
    OtherJson,
    #[error(
        "No Terraform plan was found in this text. Paste the output of `terraform plan`, or use JSON. \
         {MAKE_PLAN}"
    )]
    NotAPlan,
    #[error(
        "No Terraform plan was found in this log of an apply, so its changes are unknown. Give the plan \
         with it."
    )]
    OnlyApply,
    #[error(
        "This holds part of a plan's JSON, without its start or with other output mixed in. Make it again with \
         `terraform show -json tfplan > plan.json`."
    )]
    Fragment,
    #[error(
        "Some of Terraform's lines stand behind a prefix that changes from line to line, and were not read. \
         Remove the prefix, or use JSON. {MAKE_PLAN}"
    )]
    VaryingPrefix,
    #[error("Terraform did not run: the shell could not find it. Install it, then plan again.")]
    MissingProgram,
    #[error("This JSON holds a plan inside another document. Take the plan out, for example with `jq`.")]
    Wrapped,
    #[error("This folder holds no plan. Write one with `terraform show -json tfplan > plan.json`.")]
    EmptyFolder,
    #[error(transparent)]
    Packed(PackError),
}

impl Problem {
    /// The input bears no trace of Terraform.
    pub(super) fn means_no_plan(&self) -> bool {
        matches!(self, Self::Empty | Self::NotAPlan | Self::OtherJson)
    }

    /// A plan in a form that only Terraform can turn into a readable one.
    pub(super) fn needs_converting(&self) -> bool {
        matches!(self, Self::Encrypted | Self::RemotePlan)
    }

    /// Whether text that fails like this as one JSON document may still be a log.
    pub(super) fn may_be_part_of_a_log(&self) -> bool {
        matches!(self, Self::Syntax { .. } | Self::Shape { .. } | Self::Cut | Self::Stream | Self::OtherJson)
    }

    /// The same problem, in JSON that starts this many lines into a log.
    pub(super) fn after_lines(mut self, lines: usize) -> Self {
        if let Self::Syntax { line, .. } | Self::Shape { line, .. } = &mut self {
            *line += lines;
        }
        self
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Cut => Self::Cut,
            Fault::Syntax { line, column } => Self::Syntax { line, column },
            Fault::Shape { line, column } => Self::Shape { line, column },
            Fault::TooDeep => Self::TooDeep,
            Fault::Escape => Self::Escape,
        }
    }
}
