import { analyze, defineElement, type Gate, type Impact, type Report } from "nodequake";
import plan from "./plan.json";

defineElement();
const verdict: Impact = (await analyze(plan)).verdict;
const element = document.createElement("nodequake-plan");
element.addEventListener("load", ({ detail }) => {
  if (detail.verdict !== verdict) throw new Error("The element and analyze disagree.");
});
element.plan = plan;
document.body.append(element);

export const blockedFingerprints = (gate: Gate): (string | null)[] => gate.blocked.map(({ fingerprint }) => fingerprint);

export const goingDown = (report: Report): string[] =>
  report.plans.flatMap(({ workloads }) => workloads ?? []).filter(({ down }) => down === "yes").map(({ name }) => name);

// @ts-expect-error The types name each impact.
export const wrong: Impact = "fine";
