// Points and directions, with Y up.

/** @typedef {[x: number, y: number, z: number]} Point */

/** @type {(from: Point, way: Point, times?: number) => Point} */
export function plus([x, y, z], way, times = 1) {
  return [x + way[0] * times, y + way[1] * times, z + way[2] * times];
}

/** @type {(to: Point, from: Point) => Point} */
export function minus(to, from) {
  return plus(to, from, -1);
}

/** @type {(point: Point, meters: number) => Point} */
export function raised([x, y, z], meters) {
  return [x, y + meters, z];
}

/** @type {(a: Point, b: Point) => number} */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** @type {(a: Point, b: Point) => Point} */
export function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

/** @type {(a: Point, b: Point) => number} */
export function distance(a, b) {
  return Math.hypot(...minus(a, b));
}

/** @type {(heading: number) => Point} A heading of 0 faces +Z, and a quarter turn +X. */
export function facing(heading) {
  return [Math.sin(heading), 0, Math.cos(heading)];
}

/** @type {(centimeters: Point) => Point} */
export function meters([x, y, z]) {
  return [x / 100, y / 100, z / 100];
}

/** @type {(value: number, low: number, high: number) => number} */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/**
 * The share of a `way` after which it meets a box, or Infinity.
 * @type {(from: Point, way: Point, low: Point, high: Point) => number}
 */
export function meetsBox(from, way, low, high) {
  let [enters, leaves] = [0, 1];
  for (let axis = 0; axis < 3; axis++) {
    const step = way[axis] || Number.MIN_VALUE;
    const [a, b] = [(low[axis] - from[axis]) / step, (high[axis] - from[axis]) / step];
    enters = Math.max(enters, Math.min(a, b));
    leaves = Math.min(leaves, Math.max(a, b));
  }
  return enters <= leaves ? enters : Infinity;
}

/**
 * The same for a triangle, from either side.
 * @type {(from: Point, way: Point, a: Point, b: Point, c: Point) => number}
 */
export function meetsTriangle(from, way, a, b, c) {
  const [first, second, start] = [minus(b, a), minus(c, a), minus(from, a)];
  const [across, turn] = [cross(way, second), cross(start, first)];
  const volume = dot(first, across);
  const [u, v, share] = [dot(start, across) / volume, dot(way, turn) / volume, dot(second, turn) / volume];
  return u >= 0 && v >= 0 && u + v <= 1 && share >= 0 && share <= 1 ? share : Infinity;
}
