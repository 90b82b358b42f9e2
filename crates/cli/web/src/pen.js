// Draws lines, rings and names on a canvas, as a camera sees them.

import { css } from "./dom.js";

/** @import { Camera } from "./camera.js" */
/** @import { ColorName, Palette } from "./replay.js" */
/** @import { Point } from "./vector.js" */

export class Pen {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   * @param {Palette} palette
   */
  constructor(canvas, camera, palette) {
    this.canvas = canvas;
    this.camera = camera;
    this.palette = palette;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    /** The middle and half the width of each label so far, in pixels. @type {[number, number, number][]} */
    this.labels = [];
  }

  /** Tells the camera the canvas's size, and returns whether it is on the page. */
  measure() {
    if (this.canvas.clientWidth === 0) return false;
    [this.camera.width, this.camera.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    return true;
  }

  /** Whether it is on the page, in another size than it was drawn in. */
  isResized() {
    const { width, height, clientWidth, clientHeight } = this.canvas;
    return clientWidth > 0 && (Math.floor(clientWidth * devicePixelRatio) !== width || Math.floor(clientHeight * devicePixelRatio) !== height);
  }

  clear() {
    const { canvas, context, camera } = this;
    [canvas.width, canvas.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    context.imageSmoothingEnabled = false;
    context.lineCap = context.lineJoin = "round";
    context.font = "600 12px system-ui, sans-serif";
    context.textAlign = "center";
    this.labels = [];
  }

  /** @param {Point[]} points */
  line(points) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.camera.place(point));
    return this;
  }

  /** A level circle. @type {(center: Point, meters: number) => this} */
  ring(center, meters) {
    const radius = Math.max(4, meters * this.camera.scale);
    this.context.beginPath();
    this.context.ellipse(...this.camera.place(center), radius, radius * Math.sin(this.camera.pitch), 0, 0, 2 * Math.PI);
    return this;
  }

  /** A circle that faces the viewer. @type {(center: Point, pixels: number) => this} */
  disc(center, pixels) {
    this.context.beginPath();
    this.context.arc(...this.camera.place(center), pixels, 0, 2 * Math.PI);
    return this;
  }

  /** @param {Point} center */
  cross(center) {
    const [x, y] = this.camera.place(center);
    this.context.beginPath();
    for (const side of [-4, 4]) {
      this.context.moveTo(x - 4, y - side);
      this.context.lineTo(x + 4, y + side);
    }
    return this;
  }

  /** @type {(color: ColorName, opacity: number, width: number, dashed?: boolean) => this} */
  stroke(color, opacity, width, dashed = false) {
    Object.assign(this.context, { strokeStyle: css(this.palette[color]), globalAlpha: opacity, lineWidth: width });
    this.context.setLineDash(dashed ? [5, 6] : []);
    this.context.stroke();
    return this;
  }

  /** @type {(color: ColorName, opacity: number) => this} */
  fill(color, opacity) {
    Object.assign(this.context, { fillStyle: css(this.palette[color]), globalAlpha: opacity });
    this.context.fill();
    return this;
  }

  /**
   * Writes so many pixels `above` a point, unless an earlier label is there.
   * @type {(text: string, point: Point, above: number, color: ColorName) => void}
   */
  label(text, point, above, color) {
    const [[x, y], half] = [this.camera.place(point), this.context.measureText(text).width / 2];
    if (this.labels.some(([left, top, reach]) => Math.abs(left - x) < reach + half && Math.abs(top - y + above) < 11)) return;
    this.labels.push([x, y - above, half]);
    this.line([]).stroke("panel", 1, 3).fill(color, 1);
    this.context.strokeText(text, x, y - above);
    this.context.fillText(text, x, y - above);
  }
}
