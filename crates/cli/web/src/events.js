// The list of events, its filter, and their pins on the timeline.

import { button, byId, element, inputById } from "./dom.js";
import { moment, replay, reveal, seek, show, watchers } from "./viewer.js";

/** @import { Happening } from "./replay.js" */

/** With more events than this, decisions are listed only for the chosen agent, or when asked for. */
const FEW_EVENTS = 80;
/** The most rows, and the most pins. */
const MAX_ROWS = 400;

/** What the rows were built for, and each with its tick. */
let built = { of: /** @type {unknown[]} */ ([]), text: "", rows: /** @type {[HTMLElement, number][]} */ ([]) };

/** @param {Happening} event */
function wording({ thing, text }) {
  return thing === null ? text : `${replay.data.things[thing].name} ${text}`;
}

/** Shows its moment, and whom it happened to. @param {Happening} event */
function visit({ tick, thing }) {
  seek(tick);
  if (thing !== null) reveal(thing);
}

/** @type {(kind: string, words: string) => void} */
function listEvents(kind, words) {
  const { events, last_tick } = replay.data;
  const { chosen = Infinity } = moment;
  const isUsual = (/** @type {Happening} */ event) =>
    chosen >= replay.agents.length ? events.length <= FEW_EVENTS || event.kind !== "note"
    : event.thing === chosen || ["hurt", "blast", "cut"].includes(event.kind);
  const isWanted = (/** @type {Happening} */ event) =>
    (!kind || event.kind === kind) && (words ? wording(event).toLowerCase().includes(words) : kind || isUsual(event));
  const wanted = events.filter(isWanted);
  const shown = wanted.slice(0, MAX_ROWS);
  byId("more").textContent = wanted.length > MAX_ROWS ? `Filter to see the other ${wanted.length - MAX_ROWS}.` : "";
  // Rows are kept while they fit, so that the focus stays on one.
  const text = JSON.stringify([last_tick, shown, shown.map(wording)]);
  if (text === built.text) return;
  built.text = text;
  built.rows = shown.map((event) => {
    const row = button(() => visit(event), element("span", replay.clock(event.tick)), element("span", wording(event)));
    row.dataset.kind = event.kind;
    return [row, event.tick];
  });
  byId("events").replaceChildren(...built.rows.map(([row]) => row));
  const pins = shown.map((event) => {
    const pin = Object.assign(button(() => visit(event)), { title: wording(event), tabIndex: -1 });
    pin.style.left = `${(100 * event.tick) / Math.max(1, last_tick)}%`;
    pin.dataset.kind = event.kind;
    return pin;
  });
  byId("pins").replaceChildren(...pins);
}

watchers.push(() => {
  const [kind, words] = [inputById("event-kind").value, inputById("event-words").value.trim().toLowerCase()];
  const of = [replay, moment.chosen, kind, words];
  if (of.some((part, at) => part !== built.of[at])) listEvents(kind, words);
  built = { ...built, of };
  for (const [row, tick] of built.rows) row.classList.toggle("later", tick > moment.tick);
});
for (const id of ["event-kind", "event-words"]) byId(id).addEventListener("input", show);
