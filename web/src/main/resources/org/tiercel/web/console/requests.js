// Requests, each as a timeline across the services that had it.
import { get, list } from "./api.js";
import { h } from "./dom.js";
import { badge, choices, empty, evidence, heading, link, muted, pager, section, subjectLink, table } from "./parts.js";
import { ago, between, duration, now, sentence, timeOfDay } from "./words.js";

const MOST_TRACES = 50;

const stateOf = trace => (trace.stopped && trace.state === "running" ? "stopped" : trace.state);

/** A stopped request is drawn up to when that was noticed: its earlier steps would vanish beside the wait. */
export function timeline(trace, onItsFinding = false) {
  const { spans, stopped } = trace;
  const start = Date.parse(trace.started_at);
  const last = spans.findLastIndex(span => !stopped || Date.parse(span.started_at) <= Date.parse(stopped.at));
  const movedOn = last < spans.length - 1;
  const end = stopped && !movedOn ? Date.parse(stopped.at) : trace.ended_at ? Date.parse(trace.ended_at) : now();
  const share = time => Math.min(100, Math.max(0, (100 * (time - start)) / Math.max(1, end - start)));
  function lane(span, index) {
    const from = Date.parse(span.started_at);
    const to = span.ended_at ? Date.parse(span.ended_at) : end;
    const halted = stopped && index === Math.max(0, last);
    return h(halted ? "li.halted" : span.ended_at ? "li" : "li.going",
      h("div", h("b", span.service), h("div.muted", span.step)),
      h("div.track", h("div.bar", { style: { left: share(from) + "%", width: share(to) - share(from) + "%" } })),
      h("div.took", halted ? "stopped" : duration(to - from)));
  }
  return h("div.card",
    h("div.axis.muted", h("span", timeOfDay(start), " UTC"), h("span", "+", duration(end - start))),
    h("ol.timeline", spans.map(lane)),
    stopped && h("p.notice.bad", `It stopped at ${stopped.step}, with ${stopped.service}. `,
      !onItsFinding && link("findings", stopped.finding_id, "See the finding")));
}

export function requestTable(traces) {
  return table(["State", "Request", "Step", "Began", "Took"], traces, trace => {
    const name = `${sentence(trace.operation)} ${trace.subject.name}`;
    return [
      badge(stateOf(trace)),
      trace.request_id ? link("requests", trace.request_id, name) : name,
      [trace.step, trace.state === "running" && trace.spans.length > 0 && muted(" · ", trace.spans.at(-1).service)],
      ago(trace.started_at),
      h("span.word", between(trace.started_at, trace.ended_at)),
    ];
  }, trace => trace.request_id + trace.subject.id);
}

export async function requestsView(parameters) {
  const { state, cursor } = parameters;
  const page = await get("requests", { state, cursor, limit: 50 });
  return {
    title: "Requests",
    body: [
      heading("Requests"),
      h("div.filters", choices("requests", parameters, "state", ["running", "ended"])),
      page.items.length > 0 ? requestTable(page.items) : empty(state ? `No ${state} requests` : "No requests yet",
        "Boot or stop a server, and its way through the cloud appears here for an hour. If it does not, run ",
        h("code", "tiercel preflight"), "."),
      pager("requests", parameters, page),
    ],
  };
}

export async function requestView(id) {
  const traces = await list("requests/" + encodeURIComponent(id));
  traces.sort((one, other) => Boolean(other.stopped) - Boolean(one.stopped));
  const [first] = traces;
  const title = `${sentence(first.operation)} ${first.subject.name}` + (traces.length > 1 ? ` and ${traces.length - 1} more` : "");
  return {
    title,
    body: [
      heading(title, badge(stateOf(first))),
      h("p", h("code", id)),
      traces.slice(0, MOST_TRACES).map(trace => h("section", { "data-key": trace.subject.id },
        h("h2", sentence(trace.subject.type), " ", subjectLink(trace.subject)), timeline(trace))),
      section(traces.length > 1 ? "Events of " + first.subject.name : "Events", evidence(first.timeline)),
    ],
  };
}
