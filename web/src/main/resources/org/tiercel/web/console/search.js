// Search by any part of a name or an id.
import { list } from "./api.js";
import { empty, heading, link, muted, table } from "./parts.js";
import { ago } from "./words.js";

const VIEWS = { host: "hosts", request: "requests", finding: "findings", repair: "repairs" };

export async function searchView({ q = "" }) {
  const hits = (await list("search", { q })).filter(hit => VIEWS[hit.type]);
  return {
    title: "Search",
    body: [
      heading(q ? `Results for “${q}”` : "Search"),
      hits.length > 0
        ? table(["Type", "Name", "What", "When"], hits, hit => [
          muted(hit.type), link(VIEWS[hit.type], hit.id, hit.name), hit.summary, ago(hit.at)], hit => hit.type + hit.id)
        : empty(q ? "Nothing matches" : "Type in the box above",
          "Give any part of the name or id of a server, a host or a request. Tiercel keeps a request for an hour "
          + "after its end, and a finding for a week."),
    ],
  };
}
