//! Where the rules' facts come from.

macro_rules! cloud {
    ($page:literal) => {
        concat!("https://docs.cloud.google.com/", $page)
    };
}

macro_rules! provider_page {
    ($resource:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/website/docs/r/",
            $resource,
            ".html.markdown"
        )
    };
}

pub(super) use {cloud, provider_page};

pub const NODE_ACCOUNTS: &str = cloud!("kubernetes-engine/docs/troubleshooting/service-accounts");
pub const ACCOUNT_TYPES: &str = cloud!("iam/docs/service-account-types");
pub const SECRETS: &str = cloud!("kubernetes-engine/docs/how-to/encrypting-secrets");
pub const PROJECT_IAM: &str = provider_page!("google_project_iam");
