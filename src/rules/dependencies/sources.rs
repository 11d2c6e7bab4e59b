//! Where the rules' facts come from.

pub(super) use crate::rules::google::sources::{cloud, provider_page};

pub const NODE_ACCOUNTS: &str = cloud!("kubernetes-engine/docs/troubleshooting/service-accounts");
pub const ACCOUNT_TYPES: &str = cloud!("iam/docs/service-account-types");
pub const SECRETS: &str = cloud!("kubernetes-engine/docs/how-to/encrypting-secrets");
pub const PROJECT_IAM: &str = provider_page!("google_project_iam");
