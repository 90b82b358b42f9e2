// Paints the tiles of a level that is written as rows.

import { byId } from "../dom.js";
import { tools } from "../gestures.js";
import { distance, minus, plus } from "../vector.js";
import { marks, overlays } from "../viewer.js";
import { prompt } from "./build.js";
import { isBehind, newGesture, requestEdit, state } from "./server.js";

/** @import { Point } from "../vector.js" */
/** @import { Operation } from "./server.js" */

/** A stroke grows the map by at most so many tiles, to the right and down. */
const MOST_GROWTH = 32;

/** The rows as the last stroke left them, for while the server has yet to answer. @type {string[] | undefined} */
let latestRows;
/** The column and row of each tile of the stroke that is being made. @type {Map<string, [number, number]>} */
const stroke = new Map();

/** New tiles that are not painted are wall. @type {(rows: string[], letter: string) => string[]} */
function painted(rows, letter) {
  const tiles = [...stroke.values()];
  const width = Math.max(rows[0].length, ...tiles.map(([column]) => column + 1));
  const length = Math.max(rows.length, ...tiles.map(([, row]) => row + 1));
  const grid = Array.from({ length }, (_, row) => [...(rows[row] ?? "").padEnd(width, "#")]);
  for (const [column, row] of tiles) grid[row][column] = letter;
  return grid.map((row) => row.join(""));
}

/** @type {(before: string[], after: string[]) => Operation[]} */
function rowEdits(before, after) {
  return after.flatMap((row, at) => {
    /** @type {Operation} */
    const edit = at < before.length ? [`level.rows[${at}]`, { set: JSON.stringify(row) }] : ["level.rows", { push: JSON.stringify(row) }];
    return row === before[at] ? [] : [edit];
  });
}

// It comes before the rings, which would take a press on their tiles.
tools.unshift((view, left, top) => {
  const letter = byId("brushes").querySelector("[aria-pressed=true]")?.getAttribute("value");
  if (!letter || !state?.scenario.level.rows) return undefined;
  const { size, rows } = state.scenario.level;
  /** @type {string[]} */
  const before = (isBehind() && latestRows) || rows;
  const gesture = newGesture();
  let last = view.pick(marks, left, top).at;
  // It keeps to one height, or a wall that it has just painted would catch it.
  const height = last[1] - 0.01;
  /** @type {(x: number, y: number) => void} */
  const drag = (x, y) => {
    const [at, count] = [view.camera.pointAt(x, y, height), stroke.size];
    const steps = Math.ceil((2 * distance(at, last)) / size);
    for (let step = 1; step <= steps; step++) {
      const [column, , row] = plus(last, minus(at, last), step / steps).map((value) => Math.floor(value / size));
      const isNear = column < before[0].length + MOST_GROWTH && row < before.length + MOST_GROWTH;
      if (column >= 0 && row >= 0 && isNear) stroke.set(`${column} ${row}`, [column, row]);
    }
    last = at;
    latestRows = painted(before, letter);
    const edits = rowEdits(before, latestRows);
    if (stroke.size > count && edits.length > 0) requestEdit("the tiles", edits, { gesture });
  };
  drag(left, top);
  return { drag, release: () => stroke.clear() };
});

overlays.push(({ pen }) => {
  const size = state?.scenario.level.size;
  for (const [column, row] of stroke.values()) {
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(([x, z]) => /** @type {Point} */ ([(column + x) * size, 0, (row + z) * size]));
    pen.line(corners).fill("text", 0.15);
  }
});

for (const brush of byId("brushes").children) {
  brush.addEventListener("click", () => {
    const wanted = brush.ariaPressed !== "true";
    prompt(wanted ? "Drag to paint. Past the right or lower edge the level grows. Esc ends." : "");
    brush.ariaPressed = String(wanted);
  });
}
