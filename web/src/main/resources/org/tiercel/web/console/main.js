// Shows the view that the address names, and keeps it up to date.
import { get, known } from "./api.js";
import { h, patch, printable } from "./dom.js";
import { findingView, historyView } from "./findings.js";
import { header, notices, signIn } from "./frame.js";
import { hostView, hostsView } from "./hosts.js";
import { nowView } from "./now.js";
import { empty, heading, link } from "./parts.js";
import { repairView, repairsView, trailView } from "./repairs.js";
import { requestView, requestsView } from "./requests.js";
import { searchView } from "./search.js";
import { spotView } from "./spot.js";
import { stackView, stacksView } from "./stacks.js";
import { advanceAges, now, sentence } from "./words.js";

const POLL = 1500;
/** Some things change with no mark, such as a project's name that has just been learnt. */
const REDRAW = 15000;

/** A view of all, a view of one, and the marks of /changes that they depend on. */
const ROUTES = new Map(Object.entries({
  "": { all: nowView, marks: ["findings", "repairs", "layers"] },
  findings: { all: historyView, one: findingView, marks: ["findings", "repairs"] },
  history: { all: historyView, marks: ["findings"] },
  hosts: { all: hostsView, one: hostView, marks: ["layers", "findings"] },
  requests: { all: requestsView, one: requestView, marks: ["requests"] },
  repairs: { all: repairsView, one: repairView, marks: ["repairs"] },
  stacks: { all: stacksView, one: stackView, marks: ["now"] },
  spot: { all: spotView, marks: ["now"] },
  trail: { all: trailView, marks: ["repairs"] },
  search: { all: searchView, marks: ["findings", "repairs"] },
}));

const main = document.getElementById("view");
let round = 0;
let timer;
let heardAt;
/** Whether the session may have ended or begun. */
let doubted = true;
let drawn = {};

function address() {
  const [, view, id = "", query] = /^#?\/?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(location.hash);
  let name = id;
  try {
    name = decodeURIComponent(id);
  } catch {
    // A stray % is part of the name.
  }
  return { view, id: name, path: view + "/" + id, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

async function load({ view, id, parameters }) {
  const route = ROUTES.get(view);
  const show = id ? route?.one : route?.all;
  const missing = (title, cause) => ({ title, body: [heading(title), empty(cause, link("", null, "See what is wrong now"))] });
  try {
    return show ? await show(id || parameters) : missing("Not found", "The console has no such page");
  } catch (failure) {
    if (failure.status === 0 || failure.status === 401) throw failure;
    if (failure.status === undefined) reportError(failure);
    return missing(failure.status === 404 ? "Not found" : "This cannot be shown", sentence(failure.message));
  }
}

function draw(path, { title, body }) {
  const open = Object.values(known.status?.open_findings ?? {}).reduce((sum, value) => sum + value, 0);
  document.title = printable(`${open ? `(${open}) ` : ""}${title} · Tiercel`);
  patch(main, h("div", { "data-key": path }, body));
  if (drawn.path !== undefined && drawn.path !== path) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
}

/** Draws nothing once a later round has begun. */
async function update(place, isLatest) {
  const fresh = known.session?.user && !doubted && Date.now() - drawn.at <= REDRAW;
  const session = fresh ? known.session : await get("session");
  if (!isLatest()) return;
  known.session = session;
  doubted = false;
  if (!session.user) {
    known.status = null;
    if (drawn.path !== "sign-in") draw("sign-in", { title: "Sign in", body: signIn() });
    drawn = { path: "sign-in" };
    return;
  }
  const changes = await get("changes");
  known.skew = Date.parse(changes.now) - Date.now();
  const marks = [location.hash, changes.control, ...(ROUTES.get(place.view)?.marks ?? []).map(name => changes[name])].join();
  const overall = [changes.findings, changes.repairs, changes.layers, changes.control].join();
  const stale = marks !== drawn.marks || Date.now() - drawn.at > REDRAW;
  if (stale || overall !== drawn.overall) known.status = await get("status");
  const page = stale && await load(place);
  if (!isLatest()) return;
  if (page) {
    draw(place.path, page);
    drawn = { path: place.path, marks, at: Date.now() };
  }
  drawn.overall = overall;
  heardAt = now();
}

async function poll() {
  const mine = ++round;
  const place = address();
  let lost = false;
  clearTimeout(timer);
  try {
    await update(place, () => mine === round);
  } catch (failure) {
    doubted = true;
    lost = failure.status !== 401;
  }
  if (mine !== round) return;
  timer = setTimeout(poll, POLL);
  document.body.classList.toggle("lost", lost);
  patch(document.getElementById("top"), header(place.view, lost));
  patch(document.getElementById("notices"), notices(lost, heardAt));
  advanceAges();
}

addEventListener("hashchange", poll);
addEventListener("refresh", () => {
  doubted = true;
  drawn.marks = null;
  poll();
});
document.addEventListener("visibilitychange", () => document.hidden || poll());
addEventListener("keydown", event => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.closest("input, select, dialog")) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});
document.getElementById("skip").onclick = () => main.focus();
poll();
