// Reads the approvals that reviewers gave as labels.

const PREFIX = "nodequake-ok:";

/**
 * The approved fingerprints. They come from the API, because the event of a job that is run again
 * still holds the labels of its first run.
 * @param {import("./comment.js").GitHub} github
 * @param {{ owner: string, repo: string, issue_number: number }} issue
 * @param {(message: string) => void} warn
 * @returns {Promise<string[]>}
 */
export async function readApprovals(github, issue, warn) {
  let labels;
  try {
    labels = await github.paginate(github.rest.issues.listLabelsOnIssue, { ...issue, per_page: 100 });
  } catch (error) {
    // Without its approvals the gate can only be stricter, and the report still goes out.
    warn(`The labels could not be read, so nothing counts as approved. ${String(error)}`);
    return [];
  }

  const fingerprints = [];
  for (const { name } of labels) {
    if (!name.startsWith(PREFIX)) continue;
    const fingerprint = name.slice(PREFIX.length).trim();
    if (/^[0-9a-f]{24}$/i.test(fingerprint)) fingerprints.push(fingerprint);
    else warn(`The label ${name} approves nothing, because a fingerprint has 24 hex digits.`);
  }
  return fingerprints;
}
