// Spot prices, and the caps that follow from them.
import { priceButton } from "./actions.js";
import { get, list } from "./api.js";
import { h } from "./dom.js";
import { badge, choices, empty, findingTable, heading, link, muted, pager, section, subjectLink, table } from "./parts.js";
import { ago, count } from "./words.js";

const STATES = ["capped", "full-speed", "not-running", "bad-bid"];
const SOURCES = { api: "An operator", file: "The price file", capacity: "Free capacity" };

export async function spotView(parameters) {
  const prices = await list("spot/prices");
  if (prices.length === 0) {
    return {
      title: "Spot",
      body: [heading("Spot servers"),
        empty("Spot servers are off", "Give a flavor a range of prices under ", h("code", "spot.flavors"), " in the settings.")],
    };
  }
  const [page, findings] = await Promise.all([
    get("spot/servers", { state: parameters.state, cursor: parameters.cursor, limit: 100 }),
    list("findings", { kind: "spot-fault", state: "open", limit: 20 })]);
  return {
    title: "Spot",
    body: [
      heading("Spot servers"),
      findings.length > 0 && findingTable(findings),
      section("Prices", table(["Flavor", "Price", "Range", "Floor", "Set by", "Change"], prices, priceRow, price => price.flavor)),
      section("Servers", h("div.filters", choices("spot", parameters, "state", STATES)),
        page.items.length > 0
          ? table(["State", "Server", "Bid", "CPU", "Host"], page.items, serverRow)
          : empty("No such server", "An owner bids with ", h("code", "openstack server set --property tiercel:bid=PRICE"), "."),
        pager("spot", parameters, page, ["First", "More"])),
    ],
  };
}

/** The number beside it says the same. */
const gauge = share => h("span.gauge", { "aria-hidden": "true" }, h("span", { style: { width: 100 * share + "%" } }));

function priceRow(price) {
  const { min_price: least, max_price: most, min_cap: floor } = price.tariff;
  return [
    price.flavor,
    [gauge(Number(most) > Number(least) ? (price.price - least) / (most - least) : 0), h("b", price.price)],
    `${least} to ${most}`,
    floor + "%",
    price.since ? [SOURCES[price.source], muted(" · ", ago(price.since))] : muted("Nobody yet, so the lowest stands"),
    price.source === "api" && priceButton(price),
  ];
}

function serverRow(server) {
  const { stop } = server;
  return [
    badge(server.state),
    [subjectLink({ type: "server", id: server.id, name: server.name }),
      h("div.muted", `${server.flavor}, ${count(server.vcpus, "vCPU")}`), server.note && h("div.muted", server.note)],
    [server.bid, server.stop_price && h("div.muted", `stops at ${server.stop_price}`, stop && `: ${stop.stage}`)],
    [gauge(server.cap / 100), h("b", server.cap + "%"), server.cap !== server.target_cap && muted(` should be ${server.target_cap}%`)],
    server.host && link("hosts", server.host),
  ];
}
