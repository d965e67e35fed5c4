// Times and numbers, as people read them. Times are in UTC, as they are in findings and in OpenStack's logs.
import { known } from "./api.js";
import { h } from "./dom.js";

export const now = () => Date.now() + known.skew;
export const number = value => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const sentence = text => text.charAt(0).toUpperCase() + text.slice(1);
export const timeOfDay = at => new Date(at).toISOString().slice(11, 19);

export function duration(milliseconds) {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (seconds < 1) return Math.round(seconds * 1000) + " ms";
  if (seconds < 10) return seconds.toFixed(1) + " s";
  if (seconds < 120) return Math.floor(seconds) + " s";
  if (seconds < 7200) return Math.floor(seconds / 60) + " min";
  return seconds < 172800 ? Math.floor(seconds / 3600) + " h" : Math.floor(seconds / 86400) + " days";
}

export const between = (from, to) => duration((to ? Date.parse(to) : now()) - Date.parse(from));

function age(at) {
  const passed = now() - Date.parse(at);
  return passed < 10000 ? "just now" : duration(passed) + " ago";
}

export const ago = at => h("time.ago", { datetime: at, title: at }, age(at));

/** With its date, unless that is today's. */
export function when(at) {
  const today = at.slice(0, 10) === new Date(now()).toISOString().slice(0, 10);
  return h("time", { datetime: at, title: at }, (today ? "" : at.slice(0, 10) + " ") + timeOfDay(at));
}

export function advanceAges() {
  for (const time of document.querySelectorAll("time.ago")) {
    const text = age(time.dateTime);
    if (time.firstChild.data !== text) time.firstChild.data = text;
  }
}
