//! Azure's machines and databases.

mod machines;
mod postgres;

use crate::engine::Family;

macro_rules! provider_page {
    ($resource:literal) => {
        concat!(
            "https://github.com/hashicorp/terraform-provider-azurerm/blob/v4.74.0/website/docs/r/",
            $resource,
            ".html.markdown"
        )
    };
}
use provider_page;

pub static FAMILY: Family = Family {
    id: "azure",
    title: "Azure databases and machines",
    kinds: &[&machines::VM_KIND, &machines::DISK_KIND, &postgres::SERVER_KIND, &postgres::PARAMETER_KIND],
    relations: &[],
    rules: &[],
};
