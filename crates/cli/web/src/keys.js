// Shortcuts, and the buttons that do the same.

import { byId, takesText } from "./dom.js";
import { ZOOM_STEP } from "./gestures.js";
import { toggleFollow } from "./panel.js";
import { choose, fit, follow, moment, replay, reveal, seek, show, showFloor, solidView, togglePlay, views } from "./viewer.js";

/** How far a key pans and turns, in pixels and radians. */
const [PAN_STEP, TURN_STEP] = [60, Math.PI / 12];

/** @param {1 | -1} way */
function chooseNext(way) {
  const count = replay.agents.length;
  if (count > 0) reveal(((moment.chosen ?? (way > 0 ? -1 : 0)) + way + count) % count);
}

/** @type {(right: number, down: number) => void} */
function pan(right, down) {
  follow(false);
  for (const { camera } of views) camera.pan(right * PAN_STEP, down * PAN_STEP);
}

/** @param {number} factor */
function zoom(factor) {
  for (const { camera } of views) camera.zoom(factor);
}

/** By their keys in lower case. @type {Record<string, (isShifted: boolean) => unknown>} */
export const SHORTCUTS = {
  " ": togglePlay,
  arrowleft: (isShifted) => seek(moment.tick - (isShifted ? replay.data.rate : 1)),
  arrowright: (isShifted) => seek(moment.tick + (isShifted ? replay.data.rate : 1)),
  home: () => seek(0),
  end: () => seek(replay.data.last_tick),
  pageup: () => showFloor(moment.floor + 1),
  pagedown: () => showFloor(moment.floor - 1),
  escape: () => choose(undefined),
  "[": () => chooseNext(-1),
  "]": () => chooseNext(1),
  "/": () => byId("search").focus(),
  "+": () => zoom(ZOOM_STEP),
  "=": () => zoom(ZOOM_STEP),
  "-": () => zoom(1 / ZOOM_STEP),
  w: () => pan(0, 1),
  a: () => pan(1, 0),
  s: () => pan(0, -1),
  d: () => pan(-1, 0),
  q: () => solidView?.camera.turn(-TURN_STEP, 0),
  e: () => solidView?.camera.turn(TURN_STEP, 0),
  t: () => solidView?.camera.turn(0, TURN_STEP),
  g: () => solidView?.camera.turn(0, -TURN_STEP),
  f: fit,
  l: toggleFollow,
};

/** Whether Ctrl or Cmd is down. Windows reports AltGr as Ctrl and Alt. @param {KeyboardEvent} event */
export function isCommand({ ctrlKey, altKey, metaKey }) {
  return metaKey || (ctrlKey && !altKey);
}

/** Whether the focused element needs the key. @param {KeyboardEvent} event */
function isTaken({ target, key }) {
  if (takesText(target)) return true;
  if (!(target instanceof Element)) return false;
  if (key === " " && target.matches("summary, #editor :is(button, [type=checkbox], select)")) return true;
  return target.matches("#editor select") || (key.length > 1 && key !== "Escape" && target.matches("#editor input, #cut"));
}

addEventListener("keydown", (event) => {
  const action = SHORTCUTS[event.key.toLowerCase()];
  if (event.key === "Escape" && event.target instanceof HTMLElement && takesText(event.target)) event.target.blur();
  // Alt and an arrow is the browser's way back.
  if (!action || isCommand(event) || isTaken(event) || (event.altKey && event.key.length > 1)) return;
  event.preventDefault();
  action(event.shiftKey);
  show();
});
// A focused button would take Space as a click too.
addEventListener("keyup", (event) => {
  if (event.key === " " && !isTaken(event)) event.preventDefault();
});
for (const node of document.querySelectorAll("[data-key]")) {
  node.addEventListener("click", () => {
    SHORTCUTS[node.getAttribute("data-key") ?? ""](false);
    show();
  });
}
