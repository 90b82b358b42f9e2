// A view along parallel rays. The plan looks straight down, with x to the right and z down.

import { clamp, cross, dot, facing, minus, plus } from "./vector.js";

/** @import { Point } from "./vector.js" */

export const STRAIGHT_DOWN = Math.PI / 2;
const LOWEST_PITCH = 0.15;

export class Camera {
  /**
   * @param {number} yaw The heading from the target to the viewer.
   * @param {number} pitch The viewer's angle over the ground.
   */
  constructor(yaw, pitch) {
    /** The point in the middle of the view. @type {Point} */
    this.target = [0, 0, 0];
    /** Pixels to a meter. */
    this.scale = 1;
    /** In pixels. */
    this.width = 1;
    this.height = 1;
    this.yaw = yaw;
    this.pitch = pitch;
    this.axes = this.turn(0, 0);
  }

  /** @type {(yaw: number, pitch: number) => Record<"right" | "down" | "back", Point>} */
  turn(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, LOWEST_PITCH, STRAIGHT_DOWN);
    const back = plus([0, Math.sin(this.pitch), 0], facing(this.yaw), Math.cos(this.pitch));
    const right = facing(this.yaw + Math.PI / 2);
    return (this.axes = { right, down: cross(right, back), back });
  }

  /** @type {(point: Point) => [number, number]} From meters to pixels. */
  place(point) {
    const [offset, { right, down }] = [minus(point, this.target), this.axes];
    return [dot(offset, right) * this.scale + this.width / 2, dot(offset, down) * this.scale + this.height / 2];
  }

  /** @type {(left: number, top: number, height: number) => Point} What a pixel shows at some height. */
  pointAt(left, top, height) {
    const { right, down, back } = this.axes;
    const across = plus(this.target, right, (left - this.width / 2) / this.scale);
    const point = plus(across, down, (top - this.height / 2) / this.scale);
    return plus(point, back, (height - point[1]) / back[1]);
  }

  /** @param {Point} point */
  shows(point) {
    const [left, top] = this.place(point);
    return left >= 0 && left <= this.width && top >= 0 && top <= this.height;
  }

  /** @type {(right: number, down: number) => void} In pixels. */
  pan(right, down) {
    this.target = this.pointAt(this.width / 2 - right, this.height / 2 - down, this.target[1]);
  }

  /** Zooms so that what lies under a pixel stays there. @param {number} factor */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [right, down] = [left - this.width / 2, top - this.height / 2];
    this.pan(-right, -down);
    this.scale = clamp(this.scale * factor, 0.05, 400);
    this.pan(right, down);
  }

  /** Fills the view with a level rectangle. @type {(low: Point, high: Point) => void} */
  frame(low, high) {
    const [x, , z] = minus(high, low);
    const across = (/** @type {Point} */ axis) => Math.abs(axis[0] * x) + Math.abs(axis[2] * z);
    this.target = plus(low, minus(high, low), 0.5);
    this.scale = 0.96 * Math.min(this.width / across(this.axes.right), this.height / across(this.axes.down)) || 1;
  }
}
