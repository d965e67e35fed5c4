// The map of hosts by layer, and one host.
import { endSilenceButton, silenceButton } from "./actions.js";
import { get, list, orElse } from "./api.js";
import { h } from "./dom.js";
import { badge, empty, findingTable, heading, href, link, muted, section, table, tone } from "./parts.js";
import { requestTable } from "./requests.js";
import { ago, count, number, when } from "./words.js";

const STATES = { u: "up", s: "suspect", d: "down" };
const WORST_FIRST = ["down", "suspect", "up"];
/** Beyond so many, hosts lose their labels and become squares, in blocks. */
const MOST_TILES = 300;
const BLOCK = 250;
const MOST_TROUBLED = 25;
const natural = new Intl.Collator("en", { numeric: true }).compare;

export async function hostsView({ layer, q = "" }) {
  const [map, silences] = await Promise.all([get("hosts"), orElse(list("silences"), [])]);
  const column = map.layers.indexOf(layer);
  const named = map.items.filter(({ host }) => host.toLowerCase().includes(q.toLowerCase()));
  const hosts = named
    .map(host => (column < 0 ? host : { ...host, state: STATES[host.layers[column]] }))
    .filter(host => host.state)
    .sort((one, other) => natural(one.host, other.host));
  const troubled = WORST_FIRST.slice(0, 2).flatMap(state => hosts.filter(host => host.state === state));
  const filter = h("input", {
    type: "search", value: q, placeholder: "Filter by name", "aria-label": "Filter hosts by name",
    oninput: event => location.replace(href("hosts", null, { layer, q: event.target.value })),
  });
  return {
    title: "Hosts",
    body: [
      heading(count(hosts.length, "host") + (column < 0 ? "" : " with " + layer), h("div.buttons", filter)),
      troubled.length > 0 && section("In trouble", troubleTable(troubled.slice(0, MOST_TROUBLED), map.layers),
        troubled.length > MOST_TROUBLED && h("p.muted", `And ${number(troubled.length - MOST_TROUBLED)} more, marked on the map.`)),
      named.length > 0 && section("By layer", h("nav.layers", { "aria-label": "Layers" }, map.layers.map((name, index) =>
        summary(name, named.map(host => STATES[host.layers[index]]), name === layer, q)))),
      hosts.length > 0 && section("Map", hosts.length > MOST_TILES ? blocks(hosts) : tiles(hosts, map.layers)),
      hosts.length === 0 && (map.items.length > 0
        ? empty("No host fits", link("hosts", null, "Show them all"))
        : empty("No host is known yet", "Computes appear once Tiercel has listed Nova's services. Run ",
          h("code", "tiercel spy"), " on a host to see its other layers.")),
      map.shared.length > 0 && section("Shared services", layerTable(map.shared)),
      silences.length > 0 && section("Silences", silenceTable(silences)),
    ],
  };
}

function summary(name, states, chosen, q) {
  const counts = WORST_FIRST.map(state => [state, states.filter(other => other === state).length]).filter(([, n]) => n);
  return counts.length > 0 && h("a.card", { href: href("hosts", null, { layer: !chosen && name, q }), "aria-current": chosen && "true" },
    h("b", name),
    h("div.meter", counts.map(([state, n]) => h("span." + tone(state), { style: { flexGrow: n } }))),
    muted(counts.map(([state, n]) => `${number(n)} ${state}`).join(", ")));
}

const layersOf = (host, names) => names.map((name, index) => [name, STATES[host.layers[index]]]).filter(([, state]) => state);

function troubleTable(hosts, names) {
  return table(["Host", "Layers, lowest first"], hosts, host => [
    [link("hosts", host.host), " ", host.silenced && badge("silenced")],
    h("div.chips", layersOf(host, names).map(([name, state]) => badge(state, state === "up" ? name : `${name} ${state}`))),
  ], host => host.host);
}

function tiles(hosts, names) {
  return h("div.tiles", hosts.map(host => h("a.tile." + tone(host.state), { href: href("hosts", host.host), "data-key": host.host },
    h("span", host.host, host.state !== "up" && h("b", " ", host.state), host.silenced && muted(" silenced")),
    h("div.meter", layersOf(host, names).map(([name, state]) => h("span." + tone(state), { title: `${name} is ${state}` }))))));
}

/** The squares are for the eye and the mouse. The table and the filter reach the same hosts by keyboard. */
function blocks(hosts) {
  const cut = Array.from({ length: Math.ceil(hosts.length / BLOCK) }, (_, index) => hosts.slice(index * BLOCK, (index + 1) * BLOCK));
  return h("div.blocks", cut.map(block => {
    const troubled = block.filter(host => host.state !== "up").length;
    return h("div.card", h("div.caption", muted(block[0].host, " … ", block.at(-1).host), troubled > 0 && h("b", troubled)),
      h("div.squares", { "aria-hidden": "true" }, block.map(host =>
        h("a." + tone(host.state), { href: href("hosts", host.host), title: `${host.host} is ${host.state}`, tabindex: -1 }))));
  }));
}

function layerTable(layers) {
  return table(["State", "Layer", "Why", "Since"], layers,
    layer => [badge(layer.state), h("span.word", layer.name), layer.detail, ago(layer.since)]);
}

function silenceTable(silences) {
  return table(["Host", "Layer", "Until (UTC)", "Reason", "Action"], silences, silence => [
    link("hosts", silence.host), silence.layer ?? "all", when(silence.ends_at), silence.reason, endSilenceButton(silence)]);
}

export async function hostView(host) {
  const [layers, findings, traces, silences] = await Promise.all([
    list("layers", { host }),
    list("findings", { host, limit: 20 }),
    list("requests", { host, limit: 20 }),
    orElse(list("silences"), []),
  ]);
  const depth = layer => ["libvirt", "spy", "host"].indexOf(layer.name);
  layers.sort((one, other) => depth(other) - depth(one));
  const own = silences.filter(silence => silence.host === host);
  const worst = WORST_FIRST.find(state => layers.some(layer => layer.state === state));
  return {
    title: host,
    body: [
      heading(host, worst && badge(worst), h("div.buttons", silenceButton(host, layers.map(layer => layer.name)))),
      own.length > 0 && section("Silences", silenceTable(own)),
      layers.length > 0 ? section("Layers, lowest first", layerTable(layers))
        : empty("Tiercel knows no layer of this host", link("hosts", null, "See the hosts that it knows")),
      findings.length > 0 && section("Latest findings", findingTable(findings)),
      traces.length > 0 && section("Latest requests", requestTable(traces)),
    ],
  };
}
