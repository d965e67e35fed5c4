// Everything that steers Tiercel. Each asks first, in a dialog that a live update does not touch.
import { call, get, mayAct, query, refresh } from "./api.js";
import { h } from "./dom.js";
import { calls, canGoOn, repairTitle, waits } from "./parts.js";
import { sentence } from "./words.js";

const dialog = document.getElementById("dialog");
const repairPath = repair => "repairs/" + encodeURIComponent(repair.id);

/** The focus starts on Cancel or on a field, so that a stray Enter approves nothing. */
function ask({ title, body, verb, dangerous, act }) {
  if (dialog.open) return;
  const problem = h("p.problem", { role: "alert" });
  const confirm = verb && h(dangerous ? "button.danger" : "button.primary", verb);
  async function submit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await act(Object.fromEntries(new FormData(event.target)));
      if (confirm.isConnected) dialog.close();
    } catch (failure) {
      const unknown = failure.status === 0 || /did not answer/.test(failure.message)
        ? ". It may have been done: look before you repeat it" : "";
      problem.textContent = failure.message + unknown;
      confirm.disabled = false;
    }
    refresh();
  }
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, verb ? "Cancel" : "Close");
  dialog.replaceChildren(h("form", { onsubmit: submit },
    h("h2", { id: "dialog-title" }, title), body, problem, h("div.buttons.end", cancel, confirm)));
  dialog.showModal();
  (dialog.querySelector("select, input") ?? cancel).focus();
}

function button(selector, text, onclick) {
  return mayAct() && h(selector, { type: "button", "data-key": text, onclick }, text);
}

async function approve(shown) {
  let repair, choices;
  try {
    [repair, choices] = await Promise.all([get(repairPath(shown)), get(repairPath(shown) + "/choices")]);
  } catch (failure) {
    return ask({ title: "The repair cannot be read", body: h("p", failure.message) });
  }
  if (!choices.approve) return ask({ title: "This repair no longer waits for approval", body: h("p", repair.note) });
  ask({
    title: repairTitle(repair),
    body: [
      choices.warning && h("p.notice.bad", choices.warning),
      h("p.notice.warn", sentence(repair.note)),
      repair.calls.some(made => made.stage === "sending") && h("p.notice.bad", "A call of unknown outcome may be sent again."),
      h("p", "Tiercel will read the cloud again and, if the finding still holds, make these calls:"),
      calls(repair),
    ],
    verb: "Approve",
    dangerous: choices.warning,
    act: () => call("POST", repairPath(repair) + "/approve" + query({ seen: repair.updated_at })),
  });
}

function reject(repair) {
  ask({
    title: `Reject the repair of ${repair.subject.name}?`,
    body: h("p", `Tiercel will not ${repair.summary}. The finding stays open until it is mended another way.`),
    verb: "Reject",
    act: () => call("POST", repairPath(repair) + "/reject"),
  });
}

export function decisions(repair, choices = { approve: waits(repair) || canGoOn(repair), reject: waits(repair) }) {
  if (!choices.approve && !choices.reject) return null;
  return h("div.buttons",
    choices.approve && button("button.primary", repair.state === "failed" ? "Approve again…" : "Approve…", () => approve(repair)),
    choices.reject && button("button", "Reject…", () => reject(repair)),
    !mayAct() && h("span.muted", "Only an operator can decide this."));
}

export const pauseButton = () => button("button", "Pause repairs…", () => ask({
  title: "Pause all repairs?",
  body: h("p", "No repair will start, not even an approved one. Tiercel goes on watching and alerting."),
  verb: "Pause",
  act: () => call("POST", "pause"),
}));

export const resumeButton = () => button("button", "Resume…", () => ask({
  title: "Resume repairs?",
  body: h("p", "This ends a pause and releases the brake. Approved and automatic repairs will start."),
  verb: "Resume",
  act: () => call("POST", "resume"),
}));

export const silenceButton = (host, layers = []) => button("button", "Silence…", () => ask({
  title: `Silence ${host}?`,
  body: [
    h("p", "Until the silence ends, nothing is raised or repaired there. What is still wrong then is reported."),
    h("label", "For", h("select", { name: "for" },
      ["30m", "1h", "2h", "4h", "12h", "1d", "7d"].map(length => h("option", { selected: length === "1h" }, length)))),
    layers.length > 1 && h("label", "Layer", h("select", { name: "layer" },
      h("option", { value: "host" }, "The whole host"), layers.filter(name => name !== "host").map(name => h("option", name)))),
    h("label", "Reason", h("input", { name: "reason", maxlength: 200, autocomplete: "off" })),
  ],
  verb: "Silence",
  act: fields => call("POST", "silences", { host, ...fields }),
}));

export const endSilenceButton = silence => button("button", "End…", () => ask({
  title: `End the silence of ${silence.host}?`,
  body: h("p", "What is wrong there will be reported, and repaired as the settings allow."),
  verb: "End the silence",
  act: () => call("DELETE", "silences/" + encodeURIComponent(silence.id)),
}));

export const priceButton = ({ flavor, price, tariff }) => button("button", "Set…", () => ask({
  title: `Set the price of ${flavor}?`,
  body: [
    h("p", "Servers with a lower bid are slowed at once. Those whose stop price it reaches are snapshotted and stopped."),
    h("label", `Price, from ${tariff.min_price} to ${tariff.max_price}`,
      h("input", { name: "price", placeholder: price, required: true, inputmode: "decimal", autocomplete: "off" })),
  ],
  verb: "Set the price",
  act: fields => call("POST", "spot/prices", { flavor, ...fields }),
}));
