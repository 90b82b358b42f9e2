// The mouse and fingers on a view: they choose, pan, zoom and turn.

import { clamp } from "./vector.js";
import { choose, follow, marks, show, solidView, views } from "./viewer.js";

/** @import { View } from "./viewer.js" */

/**
 * @typedef {object} Grip What a press does in place of panning and choosing.
 * @property {(left: number, top: number) => void} [drag]
 * @property {(wasDragged: boolean) => void} [release]
 */

export const ZOOM_STEP = 1.25;
/** A press that moves farther than this is a drag, not a click, in pixels. */
const SLIP = 3;
/** A click this near a thing chooses it, in pixels. */
const CLICK_REACH = 18;
/** Radians for each pixel of a drag. */
const TURN = 0.008;

/** The first that answers a press takes it. @type {((view: View, left: number, top: number) => Grip | undefined)[]} */
export const tools = [];

/** @param {View} view */
function listen(view) {
  const { camera, pen } = view;
  /** Where each pointer that is down was last. @type {Map<number, [number, number]>} */
  const pointers = new Map();
  /** @type {{start: [number, number], isDrag: boolean, turns: boolean, grip?: Grip}} */
  let press = { start: [0, 0], isDrag: false, turns: false };

  pen.canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY, button, shiftKey }) => {
    pen.canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, [offsetX, offsetY]);
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (pointers.size > 1) press.grip?.release?.(true);
    const isPlain = pointers.size === 1 && button === 0;
    /** @type {Grip | undefined} */
    let grip;
    if (isPlain) for (const tool of tools) grip ??= tool(view, offsetX, offsetY);
    press = { start: [offsetX, offsetY], isDrag: !isPlain, turns: view === solidView && (button === 2 || shiftKey), grip };
  });

  pen.canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pointers.get(pointerId);
    press.isDrag ||= last !== undefined && Math.hypot(x - press.start[0], y - press.start[1]) > SLIP;
    if (!last || !press.isDrag) return;
    pointers.set(pointerId, [x, y]);
    const [right, down] = [x - last[0], y - last[1]];
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other) {
      const [before, now] = [last, [x, y]].map(([left, top]) => [left - other[0], top - other[1]]);
      camera.pan(right / 2, down / 2);
      camera.zoom(clamp(Math.hypot(...now) / Math.hypot(...before) || 1, 0.5, 2), (x + other[0]) / 2, (y + other[1]) / 2);
      if (view === solidView) camera.turn(Math.atan2(now[1], now[0]) - Math.atan2(before[1], before[0]), 0);
    } else if (press.grip) {
      press.grip.drag?.(x, y);
    } else if (press.turns) {
      camera.turn(-right * TURN, down * TURN);
    } else {
      follow(false);
      camera.pan(right, down);
    }
    show();
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    pen.canvas.addEventListener(type, ({ pointerId, offsetX, offsetY }) => {
      if (!pointers.delete(pointerId)) return;
      const isClick = !press.isDrag && type === "pointerup";
      if (press.grip) press.grip.release?.(!isClick);
      else if (isClick) choose(marks.thingAt(pen, offsetX, offsetY, CLICK_REACH));
      show();
    });
  }

  pen.canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  pen.canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    camera.zoom(ZOOM_STEP ** clamp(-event.deltaY / 100, -1, 1), event.offsetX, event.offsetY);
    show();
  });
}

views.forEach(listen);
