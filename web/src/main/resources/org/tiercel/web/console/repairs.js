// Repairs, and the audit trail of who decided what.
import { decisions, pauseButton } from "./actions.js";
import { get, known, list } from "./api.js";
import { h } from "./dom.js";
import {
  badge, calls, choices, empty, facts, heading, link, muted, pager, repairState, repairTable, repairTitle, section,
  subjectLink, table, waits,
} from "./parts.js";
import { ago, when } from "./words.js";

export function repairCard(repair) {
  return h("article.card", { "data-key": repair.id },
    h("div.meta", badge(repairState(repair)), muted(repair.kind), muted(ago(repair.updated_at))),
    h("h3", link("repairs", repair.id, repairTitle(repair))),
    h("p.muted", repair.note), calls(repair), decisions(repair));
}

export async function repairsView(parameters) {
  const { state, cursor } = parameters;
  const [page, proposed] = await Promise.all([
    get("repairs", { state, cursor, limit: 50 }),
    state || cursor ? [] : list("repairs", { state: "proposed", limit: 20 }),
  ]);
  const waiting = (state === "proposed" ? page.items : proposed).filter(waits);
  const rest = page.items.filter(repair => !waiting.some(({ id }) => id === repair.id));
  return {
    title: "Repairs",
    body: [
      heading("Repairs", !known.status.paused && h("div.buttons", pauseButton())),
      h("div.filters", choices("repairs", parameters, "state", Object.keys(known.status.repairs ?? {}))),
      waiting.length > 0 && section("To decide", h("div.stack", waiting.map(repairCard))),
      rest.length > 0 && section("Journal", repairTable(rest)),
      page.items.length === 0 && empty(state ? `No repair is ${state}` : "Nothing has needed repair",
        "A repair appears here with its exact calls. Unless its kind is on auto, it waits for an operator."),
      pager("repairs", parameters, page),
      h("details.card", h("summary", "The mode of each kind of repair"), facts(...["auto", "propose", "off"].map(mode => [
        mode, Object.keys(known.status.modes).filter(kind => known.status.modes[kind] === mode).join(", ")]))),
    ],
  };
}

export async function repairView(id) {
  const path = "repairs/" + encodeURIComponent(id);
  const [repair, possible, trail] = await Promise.all([get(path), get(path + "/choices"), list("trail", { target: id })]);
  const title = repairTitle(repair);
  return {
    title,
    body: [
      heading(title, badge(repairState(repair))),
      h("div.card", facts(
        ["Note", repair.note],
        ["Finding", link("findings", repair.finding_id)],
        ["Subject", [repair.subject.type, " ", subjectLink(repair.subject)]],
        ["Kind", [repair.kind, muted(" · mode ", known.status.modes[repair.kind])]],
        ["Planned", [when(repair.created_at), " UTC", muted(" · ", ago(repair.created_at))]])),
      section("Its exact calls", h("div.card",
        possible.approve && possible.warning && h("p.notice.bad", possible.warning),
        calls(repair), decisions(repair, possible))),
      trail.length > 0 && section("Who decided", trailTable(trail)),
    ],
  };
}

export async function trailView(parameters) {
  const page = await get("trail", { cursor: parameters.cursor, limit: 50 });
  return {
    title: "Audit trail",
    body: [
      heading("Audit trail"),
      page.items.length > 0 ? trailTable(page.items) : empty("Nobody has steered Tiercel yet",
        "Each approval, rejection, pause and silence is written here, with who asked for it."),
      pager("trail", parameters, page),
    ],
  };
}

function trailTable(entries) {
  const views = { approve: "repairs", reject: "repairs", silence: "hosts", "stack-up": "stacks" };
  return table(["Time (UTC)", "Who", "Action", "Outcome"], entries, entry => [
    when(entry.at),
    [entry.user, h("div.muted", "from ", entry.address)],
    [entry.action, " ", views[entry.action] ? link(views[entry.action], entry.target) : entry.target,
      h("div.muted", entry.summary)],
    badge(entry.outcome === "done" ? "accepted" : entry.outcome),
  ]);
}
