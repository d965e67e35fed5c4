// What several views share.
import { query } from "./api.js";
import { h } from "./dom.js";
import { ago, between, when } from "./words.js";

const TONES = {
  bad: ["critical", "down", "failed", "stopped", "refused", "bad-bid"],
  warn: ["warning", "suspect", "proposed", "blocked", "drifted", "capped"],
  good: ["up", "verified", "resolved", "done", "ready", "full-speed"],
  busy: ["running", "approved", "sending", "building", "creating", "starting", "deleting"],
};

export const tone = word => Object.keys(TONES).find(name => TONES[name].includes(word)) ?? "plain";
export const badge = (word, text = word) => h("span.badge." + tone(word), text);
export const href = (view, id, parameters = {}) =>
  `#/${view}${id ? "/" + encodeURIComponent(id) : ""}${query(parameters)}`;
export const link = (view, id, text = id) => h("a", { href: href(view, id) }, text);
export const muted = (...children) => h("span.muted", children);
export const empty = (title, ...advice) => h("div.empty", h("strong", title), h("p", advice));
export const section = (title, ...children) => h("section", { "data-key": title }, h("h2", title), children);
export const repairState = repair => (repair.state === "proposed" && repair.approved_at ? "approved" : repair.state);
export const waits = repair => repairState(repair) === "proposed";

export const canGoOn = repair =>
  repair.state === "failed" && repair.kind !== "redeliver" && repair.calls.some(call => call.stage !== "done");

export function repairTitle({ subject, summary }) {
  return summary.includes(subject.id) ? summary : `${subject.name}: ${summary}`;
}

export function heading(title, ...beside) {
  return h("div.heading", h("h1", title), beside);
}

export function subjectLink(subject) {
  if (subject.type === "stack") return link("stacks", subject.id);
  return subject.type === "host" || subject.type === "spy"
    ? link("hosts", subject.id.replace(/^(host|spy):/, ""), subject.name)
    : h("a", { href: href("search", null, { q: subject.id }) }, subject.name);
}

/** Rows of [label, value]. Those without a value are left out. */
export function facts(...rows) {
  return h("dl.facts", rows.filter(([, value]) => value).map(([label, value]) => [h("dt", label), h("dd", value)]));
}

/** On a phone each row becomes a card, with the headings beside its cells. */
export function table(headings, items, cells, key = item => item.id) {
  const row = item => cells(item).map((cell, column) => h("td", { "data-label": headings[column] }, h("div", cell)));
  return h("div.card.flush", h("table",
    h("thead", h("tr", headings.map(text => h("th", { scope: "col" }, text)))),
    h("tbody", items.map(item => h("tr", { "data-key": key(item) }, row(item))))));
}

/** Links that set one parameter of the view, or clear it. */
export function choices(view, parameters, name, values, all = "All") {
  const choice = (value, text) => h("a", {
    href: href(view, null, { ...parameters, cursor: null, [name]: value }),
    "aria-current": (parameters[name] ?? null) === value && "true",
  }, text);
  return h("nav.choices", { "aria-label": "Filter by " + name },
    choice(null, all), values.map(value => choice(value, value)));
}

export function pager(view, parameters, page, [first, further] = ["Newest", "Older"]) {
  const to = (cursor, text) => h("a.button", { href: href(view, null, { ...parameters, cursor }) }, text);
  return h("div.buttons", parameters.cursor && to(null, first), page.next && to(page.next, further));
}

export function evidence(lines) {
  return table(["Time (UTC)", "Source", "What Tiercel saw"], lines,
    line => [h("code", { title: line.at }, line.at.slice(11, 23)), muted(line.source), line.text], line => line.at);
}

export function findingTable(findings) {
  return table(["State", "Finding", "Kind", "Opened (UTC)", "Open for"], findings, finding => [
    badge(finding.state === "open" ? finding.severity : "resolved"),
    [link("findings", finding.id, finding.summary), h("div.muted", finding.resolution ?? finding.cause)],
    h("span.word", finding.kind),
    when(finding.opened_at),
    h("span.word", between(finding.opened_at, finding.resolved_at)),
  ]);
}

export function repairTable(repairs) {
  return table(["State", "Repair", "Kind", "Changed"], repairs, repair => [
    badge(repairState(repair)),
    [link("repairs", repair.id, repairTitle(repair)), h("div.muted", repair.note)],
    h("span.word", repair.kind),
    ago(repair.updated_at),
  ]);
}

export function calls(repair) {
  return h("ol.calls", repair.calls.map(call => h("li",
    h("code", call.request),
    call.stage !== "planned" && h("div.muted",
      badge(call.stage), " ", call.sent_at && when(call.sent_at), " ", call.request_id))));
}
