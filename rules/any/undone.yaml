# What the apply takes back. `undoes_drift` holds of a line that returns to the value in the state, which something
# other than Terraform has changed since. First come the usual writers, and last what holds for any type.
types: [google_compute_backend_service, google_compute_region_backend_service]
on: [update]
rules:
  - id: attached-backends-erased
    summary: A load balancer loses the backends that something else attached
    changes: backend
    when: {check: undoes_drift, change: removed, whole_element: true}
    harms: [downtime]
    perpetual: true
    title: On {name} the apply {undone}
    why: >-
      A controller such as autoneg attaches a cluster's endpoint groups. They get no traffic until it attaches them
      again.
    also:
      - ignore: Leave the backends to the controller
    evidence: reported
    sources: [https://github.com/terraform-google-modules/terraform-google-lb-http/issues/74]
    remedy:
      title: Keep Terraform from managing the backends
      text: Put `backend` under `ignore_changes`, or use a module that does.
cases:
  - given: google_compute_backend_service name=shop
    expect:
      - backend=[{"group":"a"},{"group":"b"}]->[] state:backend=[] => danger downtime | attached-backends-erased backends-all-removed
      - backend=[{"group":"a"}]->[{"group":"a"},{"group":"b"}] state:backend=[{"group":"a"},{"group":"b"}] => caution | drift-undone route-added !attached-backends-erased
---
types: azurerm_application_gateway
on: [update]
rules:
  - id: gateway-routes-erased
    summary: An application gateway loses the routes that something else wrote
    changes:
      - backend_address_pool
      - backend_http_settings
      - frontend_port
      - http_listener
      - probe
      - redirect_configuration
      - request_routing_rule
      - ssl_certificate
      - url_path_map
    when: {check: undoes_drift, not: {every: {not: {change: lost}}}}
    harms: [downtime]
    perpetual: true
    title: '{name} {likely} loses the routes that its ingress controller wrote'
    why: The controller writes them again only when it next syncs, and until then they serve nothing.
    also:
      - ignore: Leave the routes to the controller
    evidence: likely
    sources: [https://github.com/Azure/application-gateway-kubernetes-ingress/issues/1596]
    remedy:
      title: Keep Terraform from managing the routes
      text: Put the pools, settings, ports, listeners, probes, rules and certificates under `ignore_changes`.
cases:
  - given: azurerm_application_gateway name=edge
    expect:
      - http_listener=[{"name":"fl-1"}]->[{"name":"default"}] state:http_listener=[{"name":"default"}] => danger downtime | gateway-routes-erased
      - tags={"managed-by-k8s-ingress":"1"}->{} state:tags={} => calm | drift-undone-harmlessly !gateway-routes-erased
---
types:
  - aws_dynamodb_table
  - aws_ecs_service
  - azurerm_linux_virtual_machine_scale_set
  - azurerm_orchestrated_virtual_machine_scale_set
  - azurerm_windows_virtual_machine_scale_set
  - kubernetes_deployment
  - kubernetes_deployment_v1
  - kubernetes_stateful_set
  - kubernetes_stateful_set_v1
on: [update]
reads: [cluster, metadata.namespace]
rules:
  - id: autoscaled-size-set-back
    summary: The apply takes away capacity that something else added
    changes: [desired_count, instances, read_capacity, spec.replicas, write_capacity]
    when: {check: undoes_drift, change: falls, if_hidden: ignore}
    severity: caution
    perpetual: true
    title: '{name} is set back from {before} to {after}'
    why: Something else raised it, most likely an autoscaler. The capacity is missing until that raises it again.
    also:
      - ignore: Leave the size to the autoscaler
    evidence: documented
    sources:
      - aws-page:ecs_service
      - https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/
    remedy:
      title: Stop setting the size
      text: Put it under `ignore_changes`. If a person raised it, write the new size into the configuration.
cases:
  - given: kubernetes_deployment_v1 metadata.name=web
    expect:
      - spec.replicas="6"->"2" state:spec.replicas="2" => caution | autoscaled-size-set-back
      - spec.replicas="6"->"3" state:spec.replicas="2" => calm | !autoscaled-size-set-back
      - spec.replicas="1"->"2" state:spec.replicas="2" => calm | drift-undone-harmlessly
  - given: aws_ecs_service name=web
    expect:
      - desired_count=9->2 state:desired_count=2 => caution | autoscaled-size-set-back
---
types:
  - aws_ecs_service
  - aws_lambda_function
  - google_cloud_run_v2_service
  - kubernetes_deployment
  - kubernetes_deployment_v1
on: [update]
rules:
  - id: deployment-rolled-back
    summary: The apply rolls back what something else deployed
    changes: [image_uri, spec.template.spec.container.image, task_definition, template.containers.image]
    when: {check: undoes_drift}
    severity: caution
    perpetual: true
    title: ['{name} is rolled back from {before} to {after}', '{name} is rolled back']
    why: What runs today was deployed outside Terraform, as a pipeline does. The configuration still names the version before it.
    also:
      - ignore: Leave deployments to the pipeline
    evidence: documented
    sources: [https://developer.hashicorp.com/terraform/language/meta-arguments/lifecycle]
    remedy:
      title: Name the version that runs
      text: If a pipeline deploys it, put the attribute under `ignore_changes` instead.
cases:
  - given: google_cloud_run_v2_service name=api
    expect:
      - template.containers.image=api:2->api:1 state:template.containers.image=api:1 => caution | deployment-rolled-back run-new-revision
      - labels={"a":"1"}->{} state:labels={} => calm | drift-undone-harmlessly !deployment-rolled-back
---
types:
  - aws_ecs_service
  - azurerm_linux_virtual_machine_scale_set
  - azurerm_windows_virtual_machine_scale_set
  - google_cloud_run_v2_service
on: [update]
rules:
  - id: service-scaled-to-zero
    summary: A service is scaled to zero
    changes: [desired_count, instances, scaling]
    when:
      any:
        - {under: [desired_count, instances], becomes: "0", was_set: true}
        - under: scaling.manual_instance_count
          was_set: true
          set: false
          not: {of: scaling.scaling_mode, is: [AUTOMATIC, ""], if_hidden: ignore}
        - {under: scaling.scaling_mode, becomes: MANUAL, all: [{of: scaling.manual_instance_count, set: false}]}
    harms: [downtime]
    title: '{name} is scaled to zero'
    why: Everything that serves it stops, and nothing starts until it is scaled up again.
    evidence: documented
    sources: [aws-page:ecs_service, google-page:cloud_run_v2_service]
    remedy:
      title: Check that nothing calls it
      text: If an autoscaler owns the size, put it under `ignore_changes`.
cases:
  - given: aws_ecs_service name=web
    expect:
      - desired_count=3->0 => danger downtime | service-scaled-to-zero
  - given: google_cloud_run_v2_service name=api
    expect:
      - scaling.scaling_mode=MANUAL scaling.manual_instance_count=2->0 => danger downtime | service-scaled-to-zero
      - scaling.scaling_mode=AUTOMATIC->MANUAL scaling.manual_instance_count=0 => danger downtime | service-scaled-to-zero
      - scaling.scaling_mode=MANUAL->AUTOMATIC scaling.manual_instance_count=2->0 => unassessed
      - scaling.scaling_mode=AUTOMATIC labels={}->{"a":"b"} => calm | !service-scaled-to-zero
---
types: kubernetes_horizontal_pod_autoscaler*
read_when_unchanged: true
reads: [metadata.namespace, spec.min_replicas, spec.scale_target_ref]
---
types: aws_appautoscaling_target
read_when_unchanged: true
reads: [min_capacity, resource_id]
---
# Code raises these.
facts:
  Undoes: {title: 'On {name} the apply {undone}'}
  AlsoUndoes: {say: 'The apply {undone}.'}
  ErasesAddition: {phrase: 'erases {what}, which something else added'}
  RestoresRemoval: {phrase: 'puts back {what}, which something else removed'}
  RevertsEdit: {phrase: 'sets back {what}, which something else changed'}
  WholeElements: {phrase: '{elements} of {names}'}
  UndoesDrift: {note: undoes a change from outside Terraform}
  HasAnotherWriter: {phrase: Leave it to whatever writes it}
rules:
  - id: size-below-autoscaler
    summary: A size is set below the minimum of its autoscaler
    why: The rest stops at once, and is missing until the autoscaler has started it again. Every apply repeats that.
    evidence: documented
    sources:
      - https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/
      - aws-page:ecs_service
    remedy:
      title: Stop setting the size
      text: Put it under `ignore_changes`, so that the autoscaler alone decides.
    facts:
      FallsBelowMinimum: {title: "{name} falls from {old} to {size}, below its autoscaler's minimum of {minimum}"}
      IsBelowMinimum: {note: is below the autoscaler's minimum}
      AutoscalerOwnsSize: {phrase: Leave the size to the autoscaler}

  - id: drift-undone
    summary: The apply undoes a change that was made outside Terraform
    why: The value goes back to the one of the last apply, so no edit of this plan asks for it.
    evidence: documented
    sources: &drift [https://developer.hashicorp.com/terraform/internals/json-format]
    remedy: &find-out
      title: Find out who changed it
      text: If the change should stay, write it into the configuration first.

  - id: drift-undone-harmlessly
    summary: The apply undoes a harmless change that was made outside Terraform
    why: Nothing is disrupted. If a controller writes the value, this comes back in every plan.
    evidence: documented
    sources: *drift
    remedy: *find-out
cases:
  - given: acme_thing name=a
    expect:
      - size=9->2 state:size=2 => caution | drift-undone !drift-undone-harmlessly
      - size=9->3 state:size=2 => unassessed | !drift-undone
      - size=9->? state:size=2 => unassessed
      - size=9->2 other=1 state:other=2 => unassessed
      - enabled=true->null state:enabled=false => caution | drift-undone
      - labels={"a":"1","b":"2"}->{"a":"1"} state:labels={"a":"1"} => calm | drift-undone-harmlessly
  - given: kubernetes_deployment_v1 metadata.name=web metadata.namespace=shop
    expect:
      - spec.replicas="6"->"1" state:spec.replicas="1" + kubernetes_horizontal_pod_autoscaler_v2 metadata.namespace=shop spec.min_replicas=4 spec.scale_target_ref=[{"kind":"Deployment","name":"web"}] unchanged => caution downtime | size-below-autoscaler
      - spec.replicas="6"->"4" + kubernetes_horizontal_pod_autoscaler_v2 metadata.namespace=shop spec.min_replicas=4 spec.scale_target_ref=[{"kind":"Deployment","name":"web"}] unchanged => calm | !size-below-autoscaler
      - spec.replicas="6"->"1" + kubernetes_horizontal_pod_autoscaler_v2 metadata.namespace=test spec.min_replicas=4 spec.scale_target_ref=[{"kind":"Deployment","name":"web"}] unchanged => calm
      - spec.replicas="6"->"1" + kubernetes_horizontal_pod_autoscaler_v2 metadata.namespace=shop spec.min_replicas=4 spec.scale_target_ref=[{"kind":"Deployment","name":"web"}] delete => calm
  - given: aws_ecs_service name=web cluster=arn:aws:ecs:eu-west-1:1:cluster/shop
    expect:
      - desired_count=5->1 + aws_appautoscaling_target resource_id=service/shop/web min_capacity=3 unchanged => caution downtime | size-below-autoscaler
  - given: aws_eks_node_group id=prod:web scaling_config=[{"min_size":0,"max_size":5}]
    expect:
      - scaling_config.desired_size=3->0 => danger downtime | eks-group-shrinks
  - given: azurerm_kubernetes_cluster_node_pool name=web
    expect:
      - node_count=3->0 => danger downtime | aks-pool-shrinks
  - given: google_container_node_pool name=web node_locations=["a"]
    expect:
      - node_count=3->0 => danger downtime | gke-pool-shrinks
      - node_count=5->1 autoscaling=[{"min_node_count":3,"max_node_count":9}] => caution downtime | gke-pool-shrinks
      - node_count=5->3 autoscaling=[{"min_node_count":3,"max_node_count":9}] => caution | gke-pool-shrinks
