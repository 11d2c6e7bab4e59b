types: [kubectl_manifest/*, kubernetes_daemon_set_v1, kubernetes_daemonset, kubernetes_manifest/*]
on: [update]
reads: [api_version, kind, manifest.immutable]
rules:
  - id: kubernetes-field-fixed
    summary: Kubernetes refuses to change an immutable field, so the apply fails
    changes: [manifest, spec.selector, yaml_body_parsed]
    when: {check: changes_a_fixed_field}
    instead_of: kubernetes-data-changes
    refused_by: service
    title: '{name} cannot change its {fixed_fields}, so the apply fails'
    why: The provider plans an update in place, but the field is immutable.
    evidence: source
    sources:
      - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/apps/validation/validation.go
      - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/storage/validation/validation.go
      - https://kubernetes.io/docs/concepts/configuration/configmap/#configmap-immutable
    remedy:
      title: Create a second one under another name
      text: Move what uses this one, and delete it in a later apply.
cases:
  - given: kubernetes_daemon_set_v1 metadata.name=agent
    expect:
      - spec.selector.match_labels={"app":"a"}->{"app":"b"} => danger fails | kubernetes-field-fixed
  - given: kubernetes_manifest
    expect:
      - manifest={"metadata":{"name":"a"},"kind":"ConfigMap","immutable":true,"data":{"a":"1"}}->{"metadata":{"name":"a"},"kind":"ConfigMap","immutable":true,"data":{"a":"2"}} => danger fails | kubernetes-field-fixed
      - manifest={"metadata":{"name":"a"},"kind":"ConfigMap","data":{"a":"1"}}->{"metadata":{"name":"a"},"kind":"ConfigMap","immutable":true,"data":{"a":"2"}} => unassessed | kubernetes-data-changes !kubernetes-field-fixed
  - given: kubectl_manifest name=bulk kind=StorageClass
    expect:
      - yaml_body_parsed=json:{"parameters":{"type":"gp2"}}->json:{"parameters":{"type":"gp3"}} => danger fails | kubernetes-field-fixed
      - yaml_body_parsed=json:{"allowVolumeExpansion":false}->json:{"allowVolumeExpansion":true} => unassessed
---
types: kubectl_manifest/StorageClass
on: [update]
rules:
  - id: kubernetes-class-likely-fixed
    summary: A StorageClass is edited, and nearly all of one is immutable
    changes: [yaml_body, yaml_body_parsed]
    when: {of: yaml_body_parsed, hidden: true, change: any}
    refused_by: service
    title: '{name} is likely edited where it is immutable, so the apply likely fails'
    why: >-
      Kubernetes refuses a change to its parameters, provisioner, reclaim policy or binding mode. The text is masked,
      so the plan does not show whether the edit is one of the few others, such as an annotation.
    evidence: likely
    sources: [https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/storage/validation/validation.go]
    remedy:
      title: Create the class again
      text: Set `force_new`, or give it another name. Volumes that exist are not touched.
cases:
  - given: kubectl_manifest name=bulk kind=StorageClass
    expect:
      - sensitive:yaml_body_parsed yaml_body_parsed=first-text->second-text => danger fails | kubernetes-class-likely-fixed
      - yaml_body_parsed=json:{"mountOptions":[]}->json:{"mountOptions":["a"]} => unassessed | !kubernetes-class-likely-fixed
---
types: [kubernetes_stateful_set, kubernetes_stateful_set_v1]
on: [update]
rules:
  - id: kubernetes-claim-template-unsent
    summary: A StatefulSet's claim template is never sent, so no volume changes
    changes: spec.volume_claim_template
    effect: unsent
    perpetual: true
    title: The claim template of {name} is never sent, so no volume changes
    why: It is immutable, and the provider leaves it out of an update. The diff comes back in every plan.
    evidence: source
    sources: [https://github.com/hashicorp/terraform-provider-kubernetes/blob/v2.38.0/kubernetes/structures_stateful_set.go]
    remedy:
      title: Resize the claims themselves
      text: Edit each claim, and write the old value into the template again.
cases:
  - given: kubernetes_stateful_set_v1 metadata.name=db spec.replicas="3"
    expect:
      - spec.volume_claim_template.spec.resources.requests={"storage":"1Gi"}->{"storage":"2Gi"} => calm | kubernetes-claim-template-unsent
      - spec.min_ready_seconds=0->10 => calm | !kubernetes-claim-template-unsent
---
types: [kubernetes_manifest/StorageClass, kubernetes_storage_class, kubernetes_storage_class_v1]
harmless:
  - changes: [allow_volume_expansion, manifest.allowVolumeExpansion]
---
# Code raises this, with the whole plan in view.
rules:
  - id: kubernetes-claim-cannot-grow
    summary: A claim's class does not let it grow, so the apply fails
    why: Kubernetes resizes a claim only if its class has `allow_volume_expansion`.
    evidence: source
    sources: [https://github.com/kubernetes/kubernetes/blob/master/plugin/pkg/admission/storage/persistentvolume/resize/admission.go]
    remedy:
      title: Allow expansion first
      text: Set it on the class in an earlier apply, if its driver can grow volumes.
    facts:
      ClassForbidsGrowth: {title: 'The class of {name} does not let it grow, so the apply fails'}
cases:
  - given: kubernetes_persistent_volume_claim_v1 metadata.name=data spec.storage_class_name=fixed spec.resources.requests={"storage":"1Gi"}->{"storage":"2Gi"}
    expect:
      - + kubernetes_storage_class_v1 metadata.name=fixed allow_volume_expansion=false unchanged => danger fails | kubernetes-claim-cannot-grow
      - + kubernetes_storage_class_v1 metadata.name=fixed allow_volume_expansion=true unchanged => calm | !kubernetes-claim-cannot-grow
      - + kubernetes_storage_class_v1 metadata.name=other allow_volume_expansion=false unchanged => calm
