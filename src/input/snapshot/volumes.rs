//! Reads what a pod's volumes ask of its node.

use super::item::{Object, Objects};
use super::wire::{Metadata, PodSpec, VolumeSpec};
use crate::groups::{Distinct, Map};
use crate::snapshot::{Need, Operator, Requirement, Template, ZONE};

/// Volumes from before CSI name their zones in this label, with `__` between two.
const OLD_ZONE: &str = "failure-domain.beta.kubernetes.io/zone";

/// What lies under these is made by the system or by a DaemonSet, so a new node has it too.
const SYSTEM_FOLDERS: &[&str] = &[
    "/dev",
    "/etc",
    "/home/kubernetes",
    "/lib",
    "/proc",
    "/run",
    "/sys",
    "/usr",
    "/var/lib/containerd",
    "/var/lib/docker",
    "/var/lib/kubelet",
    "/var/log",
    "/var/run",
];

/// The bound volumes, by the namespace and the name of their claims.
pub struct Volumes<'a>(Map<(&'a str, &'a str), Bound<'a>>);

struct Bound<'a> {
    spec: &'a VolumeSpec,
    metadata: &'a Metadata,
    /// The names of the pods that use it.
    users: Distinct<&'a str>,
}

impl<'a> Volumes<'a> {
    pub fn new(objects: &'a Objects) -> Self {
        let mut volumes = Map::default();
        for Object { spec, metadata, status } in &objects.volumes {
            let Some(claim) = &spec.claim_ref else { continue };
            // A released volume still names its old claim, whose name may be in use again.
            if !matches!(status.phase.as_str(), "Released" | "Failed") {
                let bound = Bound { spec, metadata, users: Distinct::default() };
                volumes.insert((claim.namespace.as_str(), claim.name.as_str()), bound);
            }
        }
        for pod in objects.pods.iter().filter(|pod| !pod.status.is_over(&pod.metadata)) {
            for claim in pod.spec.volumes.iter().filter_map(|volume| volume.persistent_volume_claim.as_ref())
            {
                if let Some(bound) = volumes.get_mut(&(&pod.metadata.namespace, &claim.claim_name)) {
                    bound.users.insert(&pod.metadata.name);
                }
            }
        }
        Self(volumes)
    }

    /// `zone` is where the pod runs today.
    pub fn add_to(&self, template: &mut Template, pod: &PodSpec, namespace: &str, zone: Option<&str>) {
        for volume in &pod.volumes {
            if let Some(folder) = &volume.empty_dir {
                template.has_empty_dir |= folder.medium.is_empty();
            } else if let Some(claim) = &volume.persistent_volume_claim {
                template.has_claim = true;
                template.disk_classes.get_or_insert_default();
                match self.0.get(&(namespace, claim.claim_name.as_str())) {
                    Some(bound) => bound.add_to(template),
                    None => template.zone_of_unseen_volume = Some(zone.unwrap_or_default().into()),
                }
            } else if volume.ephemeral.is_some() {
                // Each new pod gets a new disk, wherever it lands.
                template.disk_classes.get_or_insert_default().push(String::new());
            } else if let Some(host) = &volume.host_path {
                if !is_of_the_system(&host.path) {
                    template.need = Some(Need::HostPath);
                }
            } else if volume.same_on_every_node.is_none() {
                template.need = Some(Need::OtherVolume);
            }
        }
    }
}

impl Bound<'_> {
    fn add_to(&self, template: &mut Template) {
        template.volumes.extend(self.node_terms());
        if self.spec.host_path.is_some() {
            template.need = Some(Need::HostPath);
        }
        let allows = |mode: &str| self.spec.access_modes.iter().any(|own| own == mode);
        // A file server is mounted over the network, on any machine.
        if allows("ReadWriteMany") {
            return;
        }
        template.disk_classes.get_or_insert_default().push(self.spec.storage_class_name.to_string());
        if self.users.len() > 1 && (allows("ReadWriteOnce") || !allows("ReadOnlyMany")) {
            template.need = Some(Need::SharedDisk);
        }
    }

    /// The nodes that can use it. `None` means any node.
    fn node_terms(&self) -> Option<Vec<Vec<Requirement>>> {
        if let Some(selector) = &self.spec.node_affinity.required {
            return Some(selector.terms());
        }
        let zones = [ZONE, OLD_ZONE].iter().find_map(|key| self.metadata.labels.get(*key))?;
        let values = zones.split("__").map(String::from).collect();
        Some(vec![vec![Requirement { key: ZONE.into(), operator: Operator::In, values }]])
    }
}

fn is_of_the_system(path: &str) -> bool {
    let holds_it = |folder: &&str| {
        path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    path == "/" || SYSTEM_FOLDERS.iter().any(holds_it)
}
