// What is wrong now: what broke, who is affected, what Tiercel did, and what it wants.
import { decisions, silenceButton } from "./actions.js";
import { known, list, orElse } from "./api.js";
import { h } from "./dom.js";
import { hostOf } from "./findings.js";
import { badge, empty, href, link, muted, repairState, repairTitle, section, tone, waits } from "./parts.js";
import { ago, count, number } from "./words.js";

const MOST_INCIDENTS = 50;
const MOST_LINES = 5;

export async function nowView() {
  const [incidents, proposed, resolved] = await Promise.all([
    list("incidents"),
    orElse(list("repairs", { state: "proposed" }), []),
    list("findings", { state: "resolved", limit: 6 }),
  ]);
  const shown = incidents.slice(0, MOST_INCIDENTS);
  const placed = new Set(shown.flatMap(incident => incident.repairs.map(repair => repair.id)));
  const waiting = proposed.filter(waits);
  const others = waiting.filter(repair => !placed.has(repair.id));
  return {
    title: "Now",
    body: [
      h("div.heading", h("h1", headline(incidents)),
        waiting.length > 0 && h("a.badge.warn.large", { href: href("repairs", null, { state: "proposed" }) },
          count(waiting.length, "repair") + " to decide")),
      h("div.columns",
        h("div.stack",
          incidents.length === 0 && calm(),
          shown.map(card),
          incidents.length > shown.length && h("a.button", { href: href("history", null, { state: "open" }) },
            `${number(incidents.length - shown.length)} more`),
          others.length > 0 && section("Other proposals", h("div.card", some(others, proposal, "repairs")))),
        h("aside.stack", { "aria-label": "At a glance" }, glance(), known.status.members.length > 1 && members(), recent(resolved))),
    ],
  };
}

function headline(incidents) {
  const critical = incidents.filter(incident => incident.severity === "critical").length;
  const parts = [
    critical > 0 && count(critical, "critical problem"),
    incidents.length > critical && count(incidents.length - critical, "warning"),
  ];
  return parts.filter(Boolean).join(", ") || (known.status.ready ? "Nothing is wrong" : "Tiercel cannot tell");
}

function calm() {
  return known.status.ready
    ? empty("No request is stuck, and no layer has failed",
      `Tiercel is watching ${known.status.cloud}. A fault appears here within seconds.`)
    : empty("Nothing has been found, but Tiercel is not watching", "The notice above says what it waits for.");
}

function card(incident) {
  const { cause, repairs } = incident;
  const wanted = repairs.filter(repair => waits(repair) || repair.state === "failed");
  const made = repairs.filter(repair => !wanted.includes(repair))
    .sort((one, other) => (one.state === "skipped") - (other.state === "skipped"));
  const busy = made.some(repair => repair.state === "running") && known.status.epoch !== null;
  const host = cause.kind === "failed-layer" && hostOf(cause);
  const row = (label, ...value) => [h("dt", { "data-key": label }, label), h("dd", { "data-key": label }, value)];
  return h("article.card.incident." + tone(incident.severity), { "data-key": incident.id },
    h("div.meta", badge(incident.severity), muted(cause.kind), muted(ago(cause.opened_at))),
    h("h2", link("findings", cause.id, cause.summary)),
    h("p", cause.cause),
    h("dl.facts",
      (incident.projects.length > 0 || incident.effect_count > 0) && row("Affected", affected(incident)),
      row("Tiercel did", made.length ? some(made, deed, "repairs") : muted(wanted.every(waits) ? "Nothing yet" : "It tried a repair, which failed")),
      row("Needs you",
        wanted.length > 0 && some(wanted, proposal, "repairs"),
        wanted.length === 0 && busy && !host && muted("Nothing while the repair runs"),
        (host || (!busy && !wanted.some(waits))) && h("div.line", h("span", cause.advice,
          cause.commands.length > 0 && [" ", link("findings", cause.id, "Show the commands")]),
          host && h("div.buttons", silenceButton(host))))));
}

function affected({ id, projects, effects, effect_count }) {
  const project = ({ id, name, resources }) => h("span.chip", { title: "Project " + id },
    name ?? `project ${id.slice(0, 8)}…`, muted(" · ", count(resources, "resource")));
  return [
    h("div.chips", projects.slice(0, 12).map(project),
      projects.length > 12 && muted(`and ${count(projects.length - 12, "more project")}`)),
    effects.slice(0, MOST_LINES).map(effect => h("div", link("findings", effect.id, effect.summary),
      effect.state === "resolved" && [" ", badge("resolved")])),
    effect_count > MOST_LINES && link("findings", id, `and ${number(effect_count - MOST_LINES)} more`),
  ];
}

function some(items, line, view) {
  return [items.slice(0, MOST_LINES).map(line),
    items.length > MOST_LINES && link(view, null, `and ${number(items.length - MOST_LINES)} more`)];
}

function deed(repair) {
  return h("div", { "data-key": repair.id }, badge(repairState(repair)), " ",
    link("repairs", repair.id, repair.state === "skipped" ? repair.kind : repairTitle(repair)),
    (repair.state === "skipped" || repairState(repair) === "approved") && h("div.muted", repair.note));
}

function proposal(repair) {
  return h("div.line", { "data-key": repair.id },
    h("div", deed(repair), h("div.muted", repair.note)), decisions(repair));
}

function glance() {
  const { layers, modes, silences } = known.status;
  const total = layers.up + layers.suspect + layers.down;
  const automatic = Object.values(modes).filter(mode => mode === "auto").length;
  const figure = (view, value, label) => h("a.figure", { href: href(view) }, h("b", value), muted(label));
  return h("div.card.figures",
    figure("hosts", `${number(layers.up)} of ${number(total)}`, "layers up"),
    figure("repairs", `${automatic} of ${Object.keys(modes).length}`, "repairs on auto"),
    silences > 0 && figure("hosts", number(silences), silences === 1 ? "silence" : "silences"));
}

function members() {
  const { members, node } = known.status;
  const member = one => h("li", { "data-key": one.node },
    h("b", one.host), one.node === node && muted(" (this one)"), " ",
    one.epoch > 0 && h("span.badge.good", "leads"), " ", one.detecting && h("span.badge.good", "detects"),
    h("div.muted", one.epoch > 0 ? `epoch ${one.epoch}` : "roles: " + one.roles.join(", ")),
    one.waiting_for.length > 0 && h("div.muted", "Waits for " + one.waiting_for[0]));
  return h("div.card", h("h2.small", "Members"), h("ul.rows", members.map(member)));
}

function recent(findings) {
  return h("div.card", h("h2.small", "Resolved lately"),
    findings.length === 0 && h("p.muted", "Nothing in the last week."),
    h("ul.rows", findings.map(finding => h("li", { "data-key": finding.id },
      link("findings", finding.id, finding.summary), h("div.muted", ago(finding.resolved_at))))));
}
