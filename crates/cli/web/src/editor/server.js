// Talks to `sidestep edit`: sends changes one at a time, and follows the files.

import { byId } from "../dom.js";

/** @import { Plan } from "../level.js" */
/** @import { Data } from "../replay.js" */
/** @import { Value } from "./schema.js" */
/** @import { Profile } from "./sliders.js" */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {number} layout Rises whenever a path may have come to mean another thing.
 * @property {number} unsaved
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {"build" | "play" | "review"} mode
 * @property {boolean} sketch Whether routes and forecasts are yet to come.
 * @property {string | null} broken
 * @property {string | null} notice
 * @property {string | null} refusal
 * @property {string[]} warnings
 * @property {Profile[]} profiles
 * @property {Value} scenario
 * @property {Record<string, Value>} queries The position queries that have files.
 * @property {number} level
 * @property {Plan | null} plan Only when the level is new.
 * @property {Data | null} replay
 * @typedef {{x: number, z: number, below: number, rise?: number}} Stand
 * @typedef {[path: string, action: "remove" | {set: string} | {push: string} | {stand: Stand}]} Operation
 * @typedef {"scenario" | {query: number} | {list: {profile: string, setting: string}}} Subject
 */

/** How often the server is asked whether a file has changed, in milliseconds. */
const POLL = 150;
/** An answer that takes longer than this is called late, in milliseconds. */
const PATIENCE = 1000;

/** @type {State | undefined} */
export let state;
/** Each is called with every new state. @type {((state: State) => void)[]} */
export const listeners = [];
/** Changes not yet sent. @type {{key: unknown, change: unknown}[]} */
const waiting = [];
/** The request that is not yet answered. @type {"change" | "poll" | undefined} */
let asking;
/** The revision and the level that the server is told the page has. */
let known = "";

/** Whether changes are on their way, so that the state is older than what the controls show. */
export function isBehind() {
  return waiting.length > 0 || asking === "change";
}

/** A number for all the changes of one drag, which are undone together. */
export function newGesture() {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}

/** A change replaces the last that is waiting if both have one `key`. @type {(change: unknown, key?: unknown) => void} */
export function request(change, key) {
  if (key !== undefined && waiting.at(-1)?.key === key) waiting.pop();
  waiting.push({ key, change });
  byId("editor").ariaBusy = "true";
  void talk();
}

/** @type {(label: string, operations: Operation[], more?: {of?: Subject, gesture?: number}) => void} */
export function requestEdit(label, operations, { of = "scenario", gesture } = {}) {
  request({ edit: { label, of, operations, layout: state?.layout, gesture } }, gesture);
}

/** @type {(path: string, body: unknown) => Promise<Response>} */
export function post(path, body) {
  return fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** @param {string} text */
function warnOfAge(text) {
  Object.assign(byId("stale"), { textContent: text, hidden: !text });
}

/** Sends what is waiting, or else asks for news. */
async function talk() {
  if (asking) return;
  const next = waiting.shift();
  asking = next ? "change" : "poll";
  const timer = setTimeout(warnOfAge, PATIENCE, "Waiting for the server. What you see may be out of date.");
  const sent = next ? post(`/change?${known}`, next.change) : fetch(`/state?${known}`);
  const answer = await sent.then(async (it) => ({ status: it.status, text: await it.text() })).catch(() => undefined);
  clearTimeout(timer);
  asking = undefined;
  warnOfAge(answer ? "" : "The server does not answer. Is `sidestep edit` still running?");
  if (!answer) {
    // A server that is started again counts anew, and knows nothing of these changes.
    known = "";
    waiting.length = 0;
    if (next && state) publish({ ...state, plan: null, replay: null });
  } else if (answer.status === 200) {
    /** @type {State} */
    const news = JSON.parse(answer.text);
    known = `since=${news.revision}&level=${news.level}`;
    // A save must not seem to hold a value that was refused.
    if (next && news.refusal && waiting[0]?.change === "save") waiting.shift();
    publish(news);
  } else if (answer.status >= 400) {
    byId("problem").textContent = answer.text;
  }
  byId("editor").ariaBusy = String(isBehind());
  if (waiting.length > 0) void talk();
}

/** @param {State} news */
function publish(news) {
  state = news;
  for (const listen of listeners) listen(news);
}

export function connect() {
  setInterval(talk, POLL);
  void talk();
}
