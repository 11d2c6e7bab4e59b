//! Virtual machines and managed disks.

use super::provider_page;
use crate::engine::table::Table;
use crate::engine::{Kind, Rule};
use crate::report::Evidence::{Likely, Source};
use crate::rules::any::service::remedies::QUIET_HOUR;
use crate::rules::any::service::{DOWNTIME, Row, Service, harmful, kind, mild};

pub static VM_KIND: Kind =
    Kind { types: &["azurerm_linux_virtual_machine", "azurerm_windows_virtual_machine"], ..kind!(VM) };
pub static DISK_KIND: Kind = Kind { types: &["azurerm_managed_disk"], ..kind!(DISK) };

const DISK_PAGE: &str = provider_page!("managed_disk");

static VM: Service = Service {
    subject: "An Azure VM",
    table: Table { title: "Virtual machine attributes", rows: &[VM_ROWS] },
    ..Service::PLAIN
};

static DISK: Service = Service {
    subject: "A managed disk",
    table: Table { title: "Managed disk attributes", rows: &[DISK_ROWS] },
    ..Service::PLAIN
};

static VM_ROWS: &[Row] = &[harmful(
    DOWNTIME,
    &["network_interface_ids", "os_disk", "proximity_placement_group_id", "size"],
    Rule {
        id: "azure-vm-restarts",
        summary: "An Azure VM is shut down for the change",
        explanation: "The provider stops it without asking, and starts it again afterwards.",
        evidence: Source,
        sources: &[provider_page!("linux_virtual_machine")],
        remedy: QUIET_HOUR,
    },
)];

static DISK_ROWS: &[Row] = &[
    harmful(
        DOWNTIME,
        &["storage_account_type"],
        Rule {
            id: "azure-disk-type",
            summary: "A managed disk shuts down the VM that it is attached to",
            explanation: "The provider stops the VM without asking to change the disk's type, and starts \
                          it again.",
            evidence: Source,
            sources: &[DISK_PAGE],
            remedy: QUIET_HOUR,
        },
    ),
    mild(
        DOWNTIME,
        &["disk_size_gb"],
        Rule {
            id: "azure-disk-size",
            summary: "A managed disk shuts down its VM to grow",
            explanation: "Only some data disks on some VM sizes grow while they run, which the plan \
                          cannot tell.",
            evidence: Likely,
            sources: &[DISK_PAGE],
            remedy: QUIET_HOUR,
        },
    ),
];
