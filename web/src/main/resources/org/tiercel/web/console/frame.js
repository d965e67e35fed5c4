// What stands around every view: the header, the notices, and the form to sign in.
import { resumeButton } from "./actions.js";
import { call, known, refresh } from "./api.js";
import { h } from "./dom.js";
import { href, link, muted } from "./parts.js";
import { sentence, timeOfDay } from "./words.js";

const TABS = {
  "": "Now", hosts: "Hosts", requests: "Requests", repairs: "Repairs", stacks: "Stacks", spot: "Spot",
  history: "History", trail: "Trail",
};

export function header(view, lost) {
  const { session, status } = known;
  const brand = h("a.brand", { href: "#/" }, h("img", { src: "/console/icon.svg", alt: "" }), h("b", "Tiercel"),
    status && muted(status.cloud));
  if (!session?.user) return brand;
  const waiting = status?.awaiting_approval;
  return [
    brand,
    h("nav.tabs", { "aria-label": "Views" }, Object.entries(TABS).map(([name, text]) =>
      h("a", { href: href(name), "aria-current": name === view && "page" }, text,
        name === "repairs" && waiting > 0 && h("span.count", { title: "To decide" }, waiting)))),
    h("form", { role: "search", onsubmit: search }, h("input", {
      type: "search", name: "q", id: "search", placeholder: "Server, host or request", "aria-label": "Search",
      "aria-keyshortcuts": "/", autocomplete: "off",
    })),
    h("div.who", h(lost ? "span.pulse.bad" : "span.pulse.good", lost ? "Offline" : "Live"),
      session.methods.length > 0 && [muted(`${session.user}, ${session.role}`),
        h("button", { type: "button", onclick: () => call("DELETE", "session").then(refresh, refresh) }, "Sign out")]),
  ];
}

function search(event) {
  event.preventDefault();
  location.hash = href("search", null, { q: event.target.elements.q.value.trim() });
}

/** heardAt is when Tiercel last answered, if it has. */
export function notices(lost, heardAt) {
  const notice = (tone, key, text, action) => h("div.notice." + tone, { "data-key": key }, h("span", text), action);
  if (lost) {
    return notice("bad", "lost", [h("b", "The connection to Tiercel is lost. "),
      heardAt && `What you see is from ${timeOfDay(heardAt)} UTC. `, "Trying again…"]);
  }
  const { status } = known;
  return status && [
    !status.ready && notice("bad", "blind", [h("b", "Tiercel is not watching. "), "It waits for: ", status.waiting_for.join("; ")]),
    status.steering_problem && notice("bad", "steering", [h("b", "Repairs cannot be read or decided. "), status.steering_problem]),
    status.paused && notice("warn", "paused", [h("b", "Repairs are paused. "), link("trail", null, "See by whom")], resumeButton()),
    status.braked_by && notice("warn", "braked", [h("b", "Automatic repairs have stopped, "), "after ",
      link("findings", status.braked_by, "many failures at once"), "."], resumeButton()),
  ];
}

export function signIn() {
  const { methods } = known.session;
  const field = (label, attributes) => h("label", label, h("input", attributes));
  const form = (verb, ...fields) => h("form", { onsubmit: submit }, fields, h("p.problem", { role: "alert" }), h("button.primary", verb));
  return h("div.card.sign-in", h("h1", "Sign in"),
    methods.includes("keystone") && form("Sign in with Keystone",
      field("User", { name: "user", required: true, autocomplete: "username", autocapitalize: "none" }),
      field("Password", { name: "password", type: "password", required: true, autocomplete: "current-password" }),
      field("Domain, if not the usual one", { name: "domain" })),
    methods.includes("token") && form("Sign in with a token",
      field("Token", { name: "token", type: "password", required: true, autocomplete: "off" })));
}

async function submit(event) {
  event.preventDefault();
  const problem = event.target.querySelector(".problem");
  try {
    await call("POST", "session", Object.fromEntries(new FormData(event.target)));
    if (!(await call("GET", "session")).user) throw new Error("this browser did not keep the session's cookie");
    refresh();
  } catch (failure) {
    problem.textContent = sentence(failure.message) + ".";
  }
}
