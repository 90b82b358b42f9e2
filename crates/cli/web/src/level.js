// The level: a raster of each floor, and its solids. Lengths in the data are centimeters.

import { meetsBox, meetsTriangle, meters, minus } from "./vector.js";

/** @import { Point } from "./vector.js" */

/**
 * @typedef {[tick: number, runs: [start: number, length: number, value: number][]]} Change
 * @typedef {{height: number, bottom: number, runs: number[], changes: Change[]}} Floor In meters.
 * @typedef {{blocks: [Point, Point][], meshes: {shown: number, hidden: number, steps: number[]}[]}} Scenery
 * @typedef {object} Plan
 * @property {[number, number]} origin In meters.
 * @property {number} pixel In meters.
 * @property {number} columns
 * @property {number} rows
 * @property {Floor[]} floors
 * @property {Scenery} scenery
 */

/** The pixel of a place whose ground belongs to a lower floor, and the first of those with their own. */
const [BELOW, GROUND] = [1, 3];
/** Open ground this little under or over a floor is seen as part of it, in meters. */
export const NEARLY_LEVEL = 1.8;

/** @param {number[]} steps Changes of x, y and z, corner after corner. */
function decodeCorners(steps) {
  const sum = [0, 0, 0];
  return Float32Array.from(steps, (step, at) => (sum[at % 3] += step) / 100);
}

export class Level {
  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    this.floors = plan.floors;
    /** Each floor as it was last asked for, after so many changes. @type {{count: number, pixels: Uint8Array}[]} */
    this.rasters = [];
    this.meshes = plan.scenery.meshes.map((mesh) => ({ ...mesh, corners: decodeCorners(mesh.steps) }));
    /** @type {[Point, Point][]} */
    this.blocks = plan.scenery.blocks.map(([low, high]) => [meters(low), meters(high)]);
    // A game with physics of its own records no solids.
    if (this.blocks.length === 0 && !this.meshes.some(({ steps }) => steps.length > 0)) this.addSlabs();
  }

  addSlabs() {
    const { origin, pixel, columns, rows } = this.plan;
    this.floors.forEach(({ height }, floor) => {
      const pixels = this.pixels(floor, 0);
      for (let row = 0; row < rows; row++) {
        const [z, line] = [origin[1] + row * pixel, pixels.subarray(row * columns, (row + 1) * columns)];
        for (let start = 0, end = 0; end <= columns; end++) {
          if (line[end] >= GROUND) continue;
          const [west, east] = [start, end].map((column) => origin[0] + column * pixel);
          if (start < end) this.blocks.push([[west, height - 0.2, z], [east, height, z + pixel]]);
          start = end + 1;
        }
      }
    });
  }

  /** @type {(floor: number, tick: number) => Uint8Array} Indices into the palette's `ground`. */
  pixels(floor, tick) {
    const { runs, changes } = this.floors[floor];
    const count = changes.findLastIndex(([since]) => since <= tick) + 1;
    if (this.rasters[floor]?.count === count) return this.rasters[floor].pixels;
    const pixels = new Uint8Array(this.plan.columns * this.plan.rows);
    for (let run = 0, at = 0; run < runs.length; run += 2) pixels.fill(runs[run], at, (at += runs[run + 1]));
    for (const [, changed] of changes.slice(0, count)) {
      for (const [start, length, value] of changed) pixels.fill(value, start, start + length);
    }
    this.rasters[floor] = { count, pixels };
    return pixels;
  }

  /** @param {number} height */
  floorAt(height) {
    return Math.max(0, this.floors.findLastIndex(({ bottom }) => bottom <= height));
  }

  /** The floor of the ground under a point, however high it flies. @type {(point: Point, tick: number) => number} */
  floorUnder([x, y, z], tick) {
    const { origin, pixel, columns } = this.plan;
    const [column, row] = [Math.floor((x - origin[0]) / pixel), Math.floor((z - origin[1]) / pixel)];
    let floor = this.floorAt(y);
    if (column < 0 || column >= columns) return floor;
    while (floor > 0 && this.pixels(floor, tick)[row * columns + column] === BELOW) floor--;
    return floor;
  }

  /** Whether a point is over a floor, or over open ground nearly level with it. @type {(point: Point, floor: number, tick: number) => boolean} */
  isOn(point, floor, tick) {
    if (this.floors.length === 1) return true;
    const [own, { height }] = [this.floorUnder(point, tick), this.floors[floor]];
    if (own === floor) return true;
    if (Math.abs(height - this.floors[own].height) > NEARLY_LEVEL) return false;
    return own > floor || this.floorUnder([point[0], height, point[2]], tick) === own;
  }

  /** @param {number} tick */
  meshesAt(tick) {
    return this.meshes.filter(({ shown, hidden }) => shown <= tick && tick < hidden);
  }

  /**
   * The share of the way between two points after which it meets the level, or Infinity.
   * @type {(from: Point, to: Point, tick: number) => number}
   */
  cast(from, to, tick) {
    const way = minus(to, from);
    let share = this.blocks.reduce((least, block) => Math.min(least, meetsBox(from, way, ...block)), Infinity);
    const [low, high] = [Math.min, Math.max].map((pick) => from.map((value, axis) => pick(value, to[axis])));
    for (const { corners } of this.meshesAt(tick)) {
      /** @type {(at: number) => Point} */
      const corner = (at) => [corners[at], corners[at + 1], corners[at + 2]];
      /** @type {(at: number, axis: number) => boolean} */
      const isAside = (at, axis) =>
        Math.max(corners[at + axis], corners[at + axis + 3], corners[at + axis + 6]) < low[axis] ||
        Math.min(corners[at + axis], corners[at + axis + 3], corners[at + axis + 6]) > high[axis];
      for (let at = 0; at < corners.length; at += 9) {
        if (isAside(at, 0) || isAside(at, 2) || isAside(at, 1)) continue;
        share = Math.min(share, meetsTriangle(from, way, corner(at), corner(at + 3), corner(at + 6)));
      }
    }
    return share;
  }

  /** @type {(point: Point, tick: number) => number} Meters down to the ground, or 0 if there is none. */
  riseOf([x, y, z], tick) {
    const [lift, depth] = [0.2, 100];
    const share = this.cast([x, y + lift, z], [x, y + lift - depth, z], tick);
    return share === Infinity ? 0 : Math.max(0, share * depth - lift);
  }
}
