// Stacks, and the graph of who waits for whom.
import { get, list } from "./api.js";
import { h, svg } from "./dom.js";
import { badge, empty, facts, findingTable, heading, link, muted, section, table, tone } from "./parts.js";
import { ago, count } from "./words.js";

const BOX = { width: 210, height: 52, across: 130, down: 14 };
const MOST_DRAWN = 100;

export async function stacksView() {
  const stacks = await list("stacks");
  return {
    title: "Stacks",
    body: [
      heading("Stacks"),
      stacks.length > 0
        ? table(["State", "Stack", "Holds", "Revised"], stacks, stack => [
          badge(stack.state), [link("stacks", stack.id), h("div.muted", stack.note)],
          `${count(stack.resources.length, "resource")}, ${count(stack.components.length, "component")}`, ago(stack.updated_at)])
        : empty("No stacks", "Make one from a template with ", h("code", "tiercel stack up NAME -t FILE"), "."),
    ],
  };
}

export async function stackView(name) {
  const [stack, findings] = await Promise.all([
    get("stacks/" + encodeURIComponent(name)), list("findings", { subject: name, kind: "stack-fault", state: "open" })]);
  const { components, resources, outputs } = stack;
  return {
    title: name,
    body: [
      heading(name, badge(stack.state), muted(`revision ${stack.revision}`, stack.by_heat && ", made by Heat", " · ", ago(stack.updated_at))),
      findings.length > 0 && findingTable(findings),
      components.length > 0 && components.length <= MOST_DRAWN && section("Who waits for whom", graph(components)),
      components.length > 0 && section("Software", table(["State", "Component", "Needs", "Provides"], components, component => [
        badge(component.state),
        [component.id, h("div.muted", component.note),
          component.output && h("div.commands", component.output.split("\n").map(line => h("code", line)))],
        component.needs.map(need => h("div", need.value, muted(` ${need.ready.length} of ${need.count}`))),
        component.provides.join(", ")])),
      section("Resources", table(["State", "Resource", "Type", "Place"], resources, resource => [
        badge(resource.state), [resource.name, h("div.muted", resource.note || resource.id)], resource.type, resource.place,
      ], resource => resource.name + resource.id)),
      Object.keys(outputs).length > 0 && section("Outputs", h("div.card", facts(...Object.entries(outputs)))),
    ],
  };
}

/** Each stands to the right of its providers. Where only some are needed they can form a ring, so depth has a limit. */
function layOut(components) {
  const depths = new Map(components.map(({ id }) => [id, 0]));
  for (let round = 0; round < 8; round++) {
    const before = new Map(depths);
    for (const { id, needs } of components) {
      depths.set(id, Math.max(0, ...needs.flatMap(need => need.providers).map(provider => before.get(provider) + 1)));
    }
  }
  const columns = [...new Set(depths.values())].sort((one, other) => one - other)
    .map(depth => components.filter(({ id }) => depths.get(id) === depth));
  const rows = Math.max(...columns.map(column => column.length));
  const places = new Map(columns.flatMap((column, across) => column.map(({ id }, down) => [id, {
    x: across * (BOX.width + BOX.across), y: (down + (rows - column.length) / 2) * (BOX.height + BOX.down),
  }])));
  return { places, width: columns.length * (BOX.width + BOX.across) - BOX.across, height: rows * (BOX.height + BOX.down) - BOX.down };
}

/** The table below says the same in words. */
function graph(components) {
  const { places, width, height } = layOut(components);
  function edge(provider, id, need) {
    const [from, to] = [places.get(provider), places.get(id)];
    const [x1, y1, x2, y2] = [from.x + BOX.width, from.y + BOX.height / 2, to.x, to.y + BOX.height / 2];
    return svg("path", {
      class: need.ready.includes(provider) ? "given" : "awaited",
      d: `M${x1},${y1} C${x1 + BOX.across / 2},${y1} ${x2 - BOX.across / 2},${y2} ${x2},${y2}`,
    });
  }
  const box = ({ id, state }) => h("div.node." + tone(state), {
    "data-key": id, title: id,
    style: { left: places.get(id).x + "px", top: places.get(id).y + "px", width: BOX.width + "px", height: BOX.height + "px" },
  }, h("b", id), h("span", state));
  return h("div.card.graph", { tabindex: 0, role: "group", "aria-label": "Components, each to the right of those that it waits for" },
    h("div", { style: { width: width + "px", height: height + "px" } },
      svg("svg", { width, height, "aria-hidden": "true" },
        components.flatMap(({ id, needs }) => needs.flatMap(need => need.providers.map(provider => edge(provider, id, need))))),
      components.map(box)));
}
