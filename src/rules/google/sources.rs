//! The addresses of Google's pages, and of the provider's pages and source.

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

macro_rules! provider_source {
    ($service:literal, $resource:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-google/blob/v7.33.0/google/services/",
            $service,
            "/resource_",
            $resource,
            ".go"
        )
    };
}

pub(crate) use {cloud, provider_page, provider_source};
