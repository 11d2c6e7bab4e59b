// A local stand-in for the parts of GitHub's API that the action uses.

import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const BOT = "github-actions[bot]";
const COMMENTS = "/repos/acme/infra/issues/7/comments";
const LABELS = "/repos/acme/infra/issues/7/labels";

/** Serves pull request 7 of acme/infra until the test ends. `refusal` answers every write; null `labels` are refused. */
export async function startGitHub(test, { comments = [], labels = [], login = BOT, refusal } = {}) {
  const make = ({ login, body }, index) => ({
    id: index + 1,
    body,
    user: login === null ? null : { login },
    html_url: `https://example.com/acme/infra/pull/7#issuecomment-${index + 1}`,
  });
  const github = { comments: comments.map(make), labels, requests: [] };

  function paged(url, items) {
    const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
    const page = Number(url.searchParams.get("page") ?? 1);
    const next = `<${github.url}${url.pathname}?per_page=${size}&page=${page + 1}>; rel="next"`;
    return [200, items.slice((page - 1) * size, page * size), page * size < items.length ? { link: next } : {}];
  }

  function answer(method, url, sent) {
    if (method === "POST" && url.pathname === "/graphql") return [200, { data: { viewer: { login } } }];
    if (method === "GET" && url.pathname === COMMENTS) return paged(url, github.comments);
    if (method === "GET" && url.pathname === LABELS) {
      if (!github.labels) return [403, { message: "Resource not accessible by integration" }];
      return paged(url, github.labels.map((name) => ({ name })));
    }
    if (refusal) return [refusal.status, { message: refusal.message }];
    if (!sent.body || sent.body.length > 65536) return [422, { message: "Validation Failed" }];
    if (method === "POST" && url.pathname === COMMENTS) {
      github.comments.push(make({ login, body: sent.body }, github.comments.length));
      return [201, github.comments.at(-1)];
    }
    const comment = github.comments.find(({ id }) => url.pathname === `/repos/acme/infra/issues/comments/${id}`);
    // A token that may write can edit anyone's comment, so only the action's own care protects them.
    if (method === "PATCH" && comment) return [200, Object.assign(comment, { body: sent.body })];
    return [404, { message: "Not Found" }];
  }

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, github.url);
    github.requests.push(`${request.method} ${url.pathname}`);
    const sent = JSON.parse((await text(request)) || "{}");
    const [status, body, headers] =
      request.headers.authorization === "token test-token"
        ? answer(request.method, url, sent)
        : [401, { message: "Bad credentials" }];
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close());
  github.url = `http://127.0.0.1:${server.address().port}`;
  return github;
}
