// The two steps of action.yml. The report is uploaded between them.

import { mkdtempSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { keepComment } from "./comment.js";
import { flag, input, isOn, key, nodequake } from "./inputs.js";
import { readApprovals } from "./labels.js";

/** @typedef {typeof import("@actions/core")} Core */
/** @typedef {typeof import("@actions/github").context} Context */
/** @typedef {{ github: import("./comment.js").GitHub, context: Context, core: Core }} Toolkit */
/** @typedef {{ verdict: string, plans: { status: string }[], errors: unknown[] }} Report */

const LONGEST_COMMENT = 65536;
const REACHED = 2;
const DID_NOT_RUN = "### 🔴 nodequake did not run\n\nThere is no verdict. The job's log says why.\n";

/**
 * Writes the reports and sets the outputs. Failing is left to `publish`, which comments first.
 * @param {Toolkit} toolkit
 */
export async function analyse({ github, context, core }) {
  const issue = pullRequest(context);
  const isGated = input("policy") !== "" || input("fail-on") !== "";
  const approved = issue && isGated ? await readApprovals(github, issue, core.warning) : [];
  // The comment must rest on the same labels as the reports.
  core.setOutput("approved", approved.join(" "));

  const json = nodequake(["explain", "--format=json", ...gateFlags(approved)]).stdout;
  if (!json) return core.setOutput("status", "unreadable");

  /** @type {Report} */
  const report = JSON.parse(json);
  const worst = ["errored", "incomplete"].find((status) => report.plans.some((plan) => plan.status === status));
  core.setOutput("status", report.errors.length > 0 ? "unreadable" : (worst ?? "complete"));
  core.setOutput("verdict", report.verdict);

  const folder = mkdtempSync(join(process.env.RUNNER_TEMP ?? ".", "nodequake-"));
  writeFileSync(join(folder, "report.json"), json);
  core.setOutput("json-file", join(folder, "report.json"));

  if (!isOn("upload-report")) return;
  const name = `nodequake-${key()}.html`;
  const { errors } = nodequake(["html", `--output=${join(folder, name)}`, ...gateFlags(approved)]);
  if (!existsSync(join(folder, name))) return core.warning(`There is no HTML report.\n${errors}`);
  core.setOutput("html-name", name);
  core.setOutput("html-file", join(folder, name));
}

/**
 * Writes the summary and the comment, and only then fails the step.
 * @param {Toolkit} toolkit
 */
export async function publish({ github, context, core }) {
  const marker = `<!-- nodequake:${key()} -->\n`;
  const approved = (process.env.NODEQUAKE_APPROVED ?? "").split(" ").filter(Boolean);
  const reportUrl = process.env.NODEQUAKE_REPORT_URL;
  const { status, stdout, errors } = nodequake([
    "explain",
    "--format=markdown",
    `--max-size=${LONGEST_COMMENT - marker.length}`,
    ...gateFlags(approved),
    ...flag("viewer-url"),
    ...(reportUrl ? [`--report-url=${reportUrl}`] : []),
  ]);
  // The verdict of an earlier run must not be left standing.
  const text = stdout || DID_NOT_RUN;
  core.setOutput("reached", status === REACHED);
  await core.summary.addRaw(text).write();

  const issue = pullRequest(context);
  if (isOn("comment") && issue) {
    const url = await keepComment(github, issue, marker, text);
    core.setOutput("comment-url", url ?? "");
    if (!url) {
      core.warning(
        "The token may not comment, so the report is in the job's summary only. A fork's token is read-only; " +
          "otherwise, give the job `pull-requests: write`.",
      );
    }
  }

  if (status !== 0) core.setFailed(errors || "nodequake stopped before it was done.");
  else if (errors) core.info(errors);
}

/**
 * The pull request as GitHub's API names it, or nothing if the event has none.
 * @param {Context} context
 * @returns {{ owner: string, repo: string, issue_number: number } | undefined}
 */
function pullRequest(context) {
  const number = Number(input("pull-request") || context.payload.pull_request?.number || 0);
  if (!Number.isInteger(number)) throw new Error("The input pull-request must be a number.");
  return number > 0 ? { ...context.repo, issue_number: number } : undefined;
}

/**
 * @param {string[]} approved
 * @returns {string[]}
 */
function gateFlags(approved) {
  return [...flag("policy"), ...flag("fail-on"), ...approved.map((fingerprint) => `--approve=${fingerprint}`)];
}
