// Browsers optimise wasm only once it has run for a while. So a worker that is waiting for its plan
// reads a made-up one, and the reader's own plan meets fast code.

/** A round is short, since a plan that arrives must wait for its end. */
const RESOURCES = 200;
const ROUNDS = 40;

/** @param {number} index */
function entry(index) {
  const type = ["google_container_node_pool", "google_sql_user", "kubernetes_service"][index % 3];
  const actions = [["update"], ["no-op"], ["delete", "create"], ["create"], ["no-op"]][index % 5];
  const values = (/** @type {string} */ image) => ({
    id: `projects/example/locations/europe-west1/clusters/main/nodePools/r${index}`,
    name: `r${index}`,
    node_count: 3,
    metadata: [{ annotations: { "cloud.google.com/neg": '{"ingress":true}' }, script: "set -eu\necho a=b\n" }],
    node_locations: ["europe-west1-b", "europe-west1-c"],
    node_config: [{ image_type: image, labels: { team: "web" }, spot: false, tags: [], taint: null }],
    password: index % 6 === 1 ? `made-up-${index}` : null,
    upgrade_settings: [{ max_surge: 1, max_unavailable: 0 }],
  });
  const marks = { password: index % 6 === 1, node_config: [{}] };
  const before = actions[0] === "create" ? null : values("COS");
  const change = { actions, before, after: values("COS_CONTAINERD"), before_sensitive: marks, after_sensitive: marks };
  return { address: `module.m${index >> 3}.${type}.r${index}`, type, change };
}

function madeUpPlan() {
  const changes = Array.from({ length: RESOURCES }, (_, index) => entry(index));
  const state = { root_module: { resources: changes.map(({ change }) => ({ values: change.after })) } };
  const plan = { format_version: "1.2", planned_values: state, resource_changes: changes, prior_state: { values: state } };
  return new TextEncoder().encode(JSON.stringify(plan));
}

/**
 * Gives the first round's report, and goes on for as long as `isWaiting`.
 * @param {import("./built.js").Bindings} bindings
 * @param {() => boolean} isWaiting
 */
export function rehearse(bindings, isWaiting, plan = madeUpPlan(), rounds = ROUNDS) {
  const engine = new bindings.Engine();
  engine.begin("rehearsal", plan.length);
  engine.write(plan, 0);
  engine.end("rehearsal");
  const opened = engine.open();
  for (const query of ["r", "cos", ""]) engine.run({ Search: query });
  engine.free();
  if (rounds > 1) setTimeout(() => isWaiting() && rehearse(bindings, isWaiting, plan, rounds - 1));
  return opened;
}
