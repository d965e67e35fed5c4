// One finding, and the history of them all.
import { silenceButton } from "./actions.js";
import { get, known, list, orElse } from "./api.js";
import { h } from "./dom.js";
import {
  badge, choices, empty, evidence, facts, findingTable, heading, link, muted, pager, section, subjectLink,
} from "./parts.js";
import { repairCard } from "./repairs.js";
import { timeline } from "./requests.js";
import { ago, between, number, when } from "./words.js";

const MOST_SUBJECTS = 100;

/** The host that the finding is about, if it is one with layers. */
export function hostOf({ subject }) {
  if (subject.type === "host" || subject.type === "spy") return subject.id.replace(/^(host|spy):/, "");
  // A shared service's id ends in its bus, which its name leaves out.
  const place = subject.type === "service" && subject.id.slice(subject.id.indexOf(":") + 1);
  return place && subject.name.endsWith(" on " + place) ? place : null;
}

export async function findingView(id) {
  const finding = await get("findings/" + encodeURIComponent(id));
  const { request_id: request, project_id: projectId } = finding;
  const [repairs, effects, traces, project] = await Promise.all([
    orElse(list("repairs", { finding: id }), []),
    list("findings", { caused_by: id }),
    request ? orElse(list("requests/" + encodeURIComponent(request)), []) : [],
    projectId && orElse(get("projects/" + encodeURIComponent(projectId)), null),
  ]);
  const open = finding.state === "open";
  const host = hostOf(finding);
  const trace = traces.find(({ subject }) => subject.id === finding.subject.id);
  return {
    title: finding.summary,
    body: [
      heading(finding.summary, badge(open ? finding.severity : "resolved"),
        open && host && h("div.buttons", silenceButton(host))),
      h("div.card", facts(
        ["Cause", finding.cause],
        ["Resolved", !open && [finding.resolution, muted(", after ", between(finding.opened_at, finding.resolved_at))]],
        ["What to do", open && finding.advice],
        ["By hand", open && finding.commands.length > 0 && h("div.commands", finding.commands.map(line => h("code", line)))],
        ["Follows from", finding.caused_by && link("findings", finding.caused_by)],
        ["Subject", [finding.subject.type, " ", subjectLink(finding.subject), " ",
          finding.subject.id !== finding.subject.name && h("code.muted", finding.subject.id)]],
        ["Host", host && link("hosts", host)],
        ["Project", projectId && [project?.name, " ", h("code.muted", projectId)]],
        ["Request", request && link("requests", request)],
        ["Kind", [finding.kind, muted(" · ", finding.reason)]],
        ["Opened", [when(finding.opened_at), " UTC", muted(" · ", ago(finding.opened_at))]])),
      repairs.length > 0 && section("Repair", h("div.stack", repairs.map(repairCard))),
      trace && section("Where it stopped", timeline(trace, true)),
      effects.length > 0 && section("What it took with it", findingTable(effects)),
      finding.affected.length > 0 && section("Affected", h("div.card.chips",
        finding.affected.slice(0, MOST_SUBJECTS).map(subject => h("span.chip", subjectLink(subject))),
        finding.affected.length > MOST_SUBJECTS && muted(`and ${number(finding.affected.length - MOST_SUBJECTS)} more`))),
      finding.evidence.length > 0 && section("Evidence", evidence(finding.evidence)),
    ],
  };
}

export async function historyView(parameters) {
  const { state, kind, cursor } = parameters;
  const page = await get("findings", { state, kind, cursor, limit: 50 });
  return {
    title: "History",
    body: [
      heading("History"),
      h("div.filters",
        choices("history", parameters, "state", ["open", "resolved"]),
        choices("history", parameters, "kind", Object.keys(known.status.open_findings), "Every kind")),
      page.items.length > 0 ? findingTable(page.items) : empty(
        state || kind ? "No finding fits these filters" : "Nothing has been found yet",
        "Findings stay here for a week after they are resolved."),
      pager("history", parameters, page),
    ],
  };
}
